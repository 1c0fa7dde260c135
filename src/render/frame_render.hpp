#pragma once

#include "base/stopwatch.hpp"
#include "render/frame_guide.hpp"
#include "render/label_tracer.hpp"
#include "render/plain_background.hpp"
#include "render/tile_tracer.hpp"

namespace smear {

/// The progressive rendering of one frame. Each round gives all unconverged pixels the same number of further samples.
class FrameRender {
public:
    /// `prepared` and `workers` must outlive it. `setup_clock` started with the frame. `guide` is filled when it is
    /// first needed, unless it is already.
    FrameRender(const PreparedScene& prepared, const Shutter& shutter, const FrameRequest& request, Workers& workers,
                std::optional<FrameGuide>& guide, const Stopwatch& setup_clock);

    /// Runs one round of at most `samples` per pixel, or else finishes a round that was cancelled.
    void step(int samples);
    [[nodiscard]] bool is_finished() const { return is_finished_; }
    [[nodiscard]] bool reaches_bottom() const { return wanted_.y + wanted_.height == settings_.height; }
    [[nodiscard]] RenderedFrame snapshot() const;

private:
    /// The most that the next round may add; 0 if the frame has all its samples.
    [[nodiscard]] int samples_due() const;
    void trace_labels();
    void run_round();
    /// Brings the render without motion blur, if there is one, up to that many samples.
    void catch_up_sharp(int samples);
    /// Calls `trace` for each tile in parallel. The tile size suits that many samples per pixel.
    void for_each_tile(int samples, const std::function<void(Worker&, const PixelRect&)>& trace);
    void report_progress(const FrameStats& stats) const;
    /// The time spent on the frame so far, during a step. The time between steps does not count.
    [[nodiscard]] double seconds_spent() const { return setup_seconds_ + trace_seconds_ + step_clock_.seconds(); }

    FrameRequest request_;
    PlainBackground background_{request_.settings};
    const RenderSettings& settings_ = request_.settings;
    Workers& workers_;
    std::optional<FrameGuide>& guide_;
    Frame frame_;
    int total_;
    PixelRect wanted_;
    bool is_adaptive_;
    PixelRect area_;
    Film film_;
    std::optional<AdaptiveBlocks> blocks_;
    TileTracer tracer_;
    /// It is reset once the labels have been traced.
    std::optional<LabelTracer> labels_;
    /// The same frame without motion blur, for the `sharp` pass.
    std::unique_ptr<FrameRender> sharp_;
    std::optional<FrameGuide> sharp_guide_;

    /// The sample count of unconverged pixels before and after the current round. They are equal between rounds.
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
