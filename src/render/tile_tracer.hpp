#pragma once

#include <functional>
#include <mutex>

#include "film/adaptive.hpp"
#include "render/request.hpp"
#include "render/worker.hpp"

namespace smear {

/// Traces a frame's samples onto a film, in full batches. Threads may trace different tiles at once, each with a worker
/// of its own. A tile that was stopped can be traced again, and then takes only the samples that it lacks.
class TileTracer {
public:
    /// Called with the counts after each batch, never from two threads at once.
    using Listener = std::function<void(const FrameStats&)>;

    /// All three must outlive it.
    TileTracer(const Frame& frame, const FrameRequest& request, Film& film, Listener listener);

    /// For the samples that follow. Not to be called while tiles are traced.
    void guide_by(const Guidance& guidance) { guidance_ = guidance; }
    /// Brings the tile's pixels up to `count` samples each, but for those that `blocks`, if not null, has stopped.
    void add_samples(Worker& worker, const PixelRect& tile, int count, const AdaptiveBlocks* blocks);
    /// Traces each pixel's central sample, whichever samples make its colour.
    void add_central_samples(Worker& worker, const PixelRect& tile);

    /// The counts of samples and rays. Not to be asked while tiles are traced.
    [[nodiscard]] const FrameStats& stats() const { return stats_; }

private:
    enum class Purpose { color, central };

    /// Queues the samples from `first` up to but not including `end`.
    void queue(Worker& worker, Purpose purpose, int x, int y, std::uint32_t first, std::uint32_t end);
    void flush(Worker& worker, Purpose purpose);

    const Frame& frame_;
    const FrameRequest& request_;
    Film& film_;
    Listener listener_;
    std::uint32_t first_sample_;
    /// The request's settings, with paths that end at their first hit.
    RenderSettings first_hits_only_;
    Guidance guidance_;
    std::mutex mutex_;
    FrameStats stats_;
};

}  // namespace smear
