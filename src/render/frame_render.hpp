#pragma once

#include <tbb/enumerable_thread_specific.h>

#include "base/stopwatch.hpp"
#include "render/label_tracer.hpp"
#include "render/plain_background.hpp"
#include "render/tile_tracer.hpp"

namespace smear {

using Workers = tbb::enumerable_thread_specific<Worker>;

/// The rendering of one frame, in rounds that each give all unsettled pixels the same further samples.
class FrameRender {
public:
    /// `prepared` and `workers` must outlive it. `setup_clock` started with the frame.
    FrameRender(const PreparedScene& prepared, const Shutter& shutter, const FrameRequest& request, Workers& workers,
                const Stopwatch& setup_clock);

    /// Runs one round, of at most `samples`, or else the rest of one that was stopped.
    void step(int samples);
    [[nodiscard]] bool is_finished() const { return is_finished_; }
    [[nodiscard]] RenderedFrame snapshot() const;

private:
    /// The most that the next round may add; 0 if the frame has all its samples.
    [[nodiscard]] int samples_due() const;
    void trace_labels();
    void run_round();
    /// Brings the sharp film, if there is one, up to that many samples.
    void catch_up_sharp(int samples);
    /// In parallel, with tiles of a size that suits this many samples for each pixel.
    void for_each_tile(int samples, const std::function<void(Worker&, const PixelRect&)>& trace);
    void report_progress(const FrameStats& stats) const;
    /// Spent on the frame, up to this moment of a step. The time between steps does not count.
    [[nodiscard]] double seconds_spent() const { return setup_seconds_ + trace_seconds_ + step_clock_.seconds(); }

    FrameRequest request_;
    PlainBackground background_{request_.settings};
    const RenderSettings& settings_ = request_.settings;
    Workers& workers_;
    Frame frame_;
    int total_;
    PixelRect wanted_;
    bool is_adaptive_;
    PixelRect area_;
    Film film_;
    std::optional<AdaptiveBlocks> blocks_;
    TileTracer tracer_;
    /// It is dropped when its work is done.
    std::optional<LabelTracer> labels_;
    /// The same frame with its shutter closed, for the pass that needs it.
    std::unique_ptr<FrameRender> sharp_;

    /// The samples of each unsettled pixel before and after the current round. They are equal between rounds.
    int taken_ = 0;
    int goal_ = 0;
    std::uint64_t samples_before_round_ = 0;
    double active_share_ = 1;
    bool is_finished_ = false;

    Stopwatch step_clock_;
    double setup_seconds_ = 0;
    double trace_seconds_ = 0;
    double seconds_per_sample_ = 0;
};

}  // namespace smear
