#include "render/frame_render.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <bit>

#include "render/record.hpp"
#include "scene/cuts.hpp"

namespace smear {
namespace {

/// Tiles shrink until each thread has this many, so that none waits long for the last.
constexpr double wanted_tiles_per_thread = 256;

}  // namespace

FrameRender::FrameRender(const PreparedScene& prepared, const Shutter& shutter, const FrameRequest& request,
                         Workers& workers, std::optional<FrameGuide>& guide, const Stopwatch& setup_clock)
    : request_(request),
      workers_(workers),
      guide_(guide),
      frame_(prepared, shutter, double{1} * settings_.width * settings_.height * settings_.max_samples),
      total_(request_.samples ? request_.samples->last - request_.samples->first + 1 : settings_.max_samples),
      wanted_(request_.crop.value_or(PixelRect{0, 0, settings_.width, settings_.height})),
      is_adaptive_(settings_.noise_threshold > 0 && !request_.samples),
      area_(is_adaptive_ ? AdaptiveBlocks::covering(wanted_, settings_) : wanted_),
      film_(prepared.scene(), settings_, request_.frame, area_),
      tracer_(frame_, request_, film_, [this](const FrameStats& stats) { report_progress(stats); }) {
    if (is_adaptive_) blocks_.emplace(frame_, settings_, area_);
    labels_.emplace(prepared, request_, film_);
    if (settings_.passes.need(PassSource::sharp)) {
        FrameRequest plain{request.settings, request.frame, request.crop, request.samples};
        plain.settings.passes = {};
        plain.settings.deep = false;
        sharp_ = std::make_unique<FrameRender>(prepared, closed_shutter(prepared.scene(), request.frame), plain,
                                               workers, sharp_guide_, setup_clock);
    }
    setup_seconds_ = setup_clock.seconds();
}

void FrameRender::step(int samples) {
    if (is_finished_) return;
    step_clock_ = {};
    if (goal_ == taken_) goal_ += std::clamp(samples, 0, samples_due());
    if (labels_) trace_labels();
    if (goal_ > taken_) run_round();
    const bool is_last = samples_due() == 0;
    // Under adaptive sampling, the render without motion blur may need more samples than this one.
    if (is_last && request_.time_limit == 0) catch_up_sharp(total_);
    is_finished_ = is_last;
    trace_seconds_ += step_clock_.seconds();
}

RenderedFrame FrameRender::snapshot() const {
    const Stopwatch clock;
    RenderedFrame result{film_.develop(wanted_, sharp_ ? sharp_->snapshot().image : Image{}), {}, tracer_.stats()};
    if (settings_.deep) result.deep = film_.develop_deep(wanted_);
    background_.put_behind(result, film_, wanted_);
    if (request_.crop) result.image.placement = {wanted_.x, wanted_.y, settings_.width, settings_.height};
    result.stats.samples_per_pixel = taken_;
    result.stats.setup_seconds = setup_seconds_;
    result.stats.trace_seconds = trace_seconds_ + clock.seconds();
    record_render(frame_.prepared().scene(), request_, !is_adaptive_ && taken_ == goal_ && taken_ > 0, result);
    return result;
}

int FrameRender::samples_due() const {
    if (taken_ == total_ || active_share_ == 0) return 0;
    const int wanted = (blocks_ ? blocks_->next_check() : total_) - taken_;
    if (request_.time_limit == 0) return wanted;
    if (taken_ == 0) return 1;
    // Under a time limit, rounds at most double, since each one's cost is guessed from the last.
    const double fitting = (request_.time_limit - seconds_spent()) / seconds_per_sample_;
    return static_cast<int>(std::clamp<double>(fitting < 2 ? fitting : fitting * 0.75, 0, min(taken_, wanted)));
}

void FrameRender::trace_labels() {
    if (film_.needs_central_samples())
        for_each_tile(1, [&](Worker& worker, const PixelRect& tile) { tracer_.add_central_samples(worker, tile); });
    if (labels_->has_work())
        for_each_tile(1, [&](Worker& worker, const PixelRect& tile) { labels_->trace(worker, tile); });
    labels_.reset();
}

void FrameRender::catch_up_sharp(int samples) {
    while (sharp_ && !sharp_->is_finished() && sharp_->taken_ < samples) sharp_->step(samples - sharp_->taken_);
}

void FrameRender::run_round() {
    const AdaptiveBlocks* blocks = blocks_ ? &*blocks_ : nullptr;
    const TracedFrame traced{frame_, settings_, request_.frame, workers_};
    if (!guide_) guide_.emplace(traced);
    const int first = request_.samples ? request_.samples->first : 0;
    double learning = 0;
    for (int start = taken_, end = 0; start < goal_; start = end) {
        end = min(guide_->end_of_batch(first + start) - first, goal_);
        tracer_.guide_by(guide_->for_sample(traced, first + start));
        if (start == 0) learning = step_clock_.seconds();
        for_each_tile(end - start,
                      [&](Worker& worker, const PixelRect& tile) { tracer_.add_samples(worker, tile, end, blocks); });
    }
    catch_up_sharp(goal_);
    seconds_per_sample_ = (step_clock_.seconds() - learning) / (goal_ - taken_);
    taken_ = goal_;
    samples_before_round_ = tracer_.stats().samples;
    if (blocks_ && taken_ == blocks_->next_check() && taken_ < total_) active_share_ = blocks_->update(film_);
}

void FrameRender::for_each_tile(int samples, const std::function<void(Worker&, const PixelRect&)>& trace) {
    const double pixels = static_cast<double>(area_.width) * area_.height;
    const double tile_pixels = max(pixels / (wanted_tiles_per_thread * tbb::this_task_arena::max_concurrency()),
                                   double{PathTracer::capacity} / samples);
    const int size =
        min(settings_.tile_size, static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(sqrt(tile_pixels))))));
    const int columns = (area_.width + size - 1) / size, rows = (area_.height + size - 1) / size;
    const auto trace_tile = [&](int tile) {
        const int left = tile % columns * size, top = tile / columns * size;
        trace(workers_.local(),
              {area_.x + left, area_.y + top, min(size, area_.width - left), min(size, area_.height - top)});
    };
    tbb::parallel_for(0, columns * rows, trace_tile, tbb::simple_partitioner());
}

void FrameRender::report_progress(const FrameStats& stats) const {
    if (!request_.on_progress) return;
    const double active_pixels = max(static_cast<double>(area_.width) * area_.height * active_share_, 1.0);
    const double done = taken_ + static_cast<double>(stats.samples - samples_before_round_) / active_pixels;
    const double by_time = request_.time_limit > 0 ? seconds_spent() / request_.time_limit : 0;
    request_.on_progress(min(max(done / total_, by_time), 1.0));
}

}  // namespace smear
