#include "render/tile_tracer.hpp"

#include <utility>

#include "base/cancel.hpp"
#include "integrator/camera_rays.hpp"

namespace smear {
namespace {

/// Starts from an empty queue, since a stop leaves its last batch there.
template <class Visit>
void queue_tile(Worker& worker, const PixelRect& tile, Visit visit) {
    worker.pixels.clear();
    worker.queued = 0;
    // Paths that start close together share more of the cache, so a batch takes a patch of pixels and not a row.
    constexpr int strip = 4;
    for (int top = tile.y; top < tile.y + tile.height; top += strip) {
        const bool backward = (top - tile.y) / strip % 2 != 0;
        for (int column = 0; column < tile.width; ++column) {
            const int x = tile.x + (backward ? tile.width - 1 - column : column);
            for (int y = top; y < min(top + strip, tile.y + tile.height); ++y) visit(x, y);
        }
    }
}

}  // namespace

TileTracer::TileTracer(const Frame& frame, const FrameRequest& request, Film& film, Listener listener)
    : frame_(frame),
      request_(request),
      film_(film),
      listener_(std::move(listener)),
      first_sample_(request.samples ? static_cast<std::uint32_t>(request.samples->first) : 0),
      first_hits_only_(request.settings) {
    first_hits_only_.max_depth = 0;
}

void TileTracer::add_samples(Worker& worker, const PixelRect& tile, int count, const AdaptiveBlocks* blocks) {
    const std::uint32_t end = first_sample_ + static_cast<std::uint32_t>(count);
    queue_tile(worker, tile, [&](int x, int y) {
        if (blocks == nullptr || blocks->is_active(x, y))
            queue(worker, Purpose::color, x, y, first_sample_ + film_.count_at(x, y), end);
    });
    flush(worker, Purpose::color);
}

void TileTracer::add_central_samples(Worker& worker, const PixelRect& tile) {
    queue_tile(worker, tile, [&](int x, int y) {
        const std::uint32_t number = central_sample(request_.settings, request_.frame, x, y);
        if (!film_.has_central_sample_at(x, y)) queue(worker, Purpose::central, x, y, number, number + 1);
    });
    flush(worker, Purpose::central);
}

void TileTracer::queue(Worker& worker, Purpose purpose, int x, int y, std::uint32_t first, std::uint32_t end) {
    while (first < end) {
        const std::uint32_t part = min(end - first, PathTracer::capacity - worker.queued);
        worker.pixels.push_back({static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y), first, part});
        worker.queued += part;
        first += part;
        if (worker.queued == PathTracer::capacity) flush(worker, purpose);
    }
}

void TileTracer::flush(Worker& worker, Purpose purpose) {
    if (worker.queued == 0) return;
    throw_if_cancelled();
    const bool for_color = purpose == Purpose::color;
    const std::span<FirstHit> hits =
        std::span(worker.hits).first(!for_color || film_.needs_first_hits() ? worker.queued : 0);
    const std::size_t width = for_color ? film_.layout().width() : 0;
    worker.pass_values.resize(max(worker.pass_values.size(), width * PathTracer::capacity));
    const PassSamples passes{width > 0 ? &film_.layout() : nullptr, worker.pass_values};
    const RayCounts rays = worker.tracer.trace(frame_, for_color ? request_.settings : first_hits_only_, request_.frame,
                                               worker.pixels, for_color ? worker.colors : std::span<SampleColor>(),
                                               hits, passes, for_color ? guidance_ : Guidance{});
    std::size_t first = 0;
    for (const PixelSamples& pixel : worker.pixels) {
        const std::span<FirstHit> own_hits = hits.empty() ? hits : hits.subspan(first, pixel.count);
        if (for_color) {
            film_.add(pixel, std::span(worker.colors).subspan(first, pixel.count), own_hits,
                      passes.values.subspan(first * width, pixel.count * width));
        } else {
            film_.set_central_sample(pixel, own_hits.front());
        }
        first += pixel.count;
    }
    worker.pixels.clear();
    worker.queued = 0;

    const std::scoped_lock lock(mutex_);
    stats_.samples += for_color ? first : 0;
    stats_.rays += rays.closest;
    stats_.shadow_rays += rays.shadow;
    stats_.scrubbed_samples += rays.scrubbed;
    listener_(stats_);
}

}  // namespace smear
