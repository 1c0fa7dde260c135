#pragma once

#include <tbb/enumerable_thread_specific.h>

#include "film/motion_vector.hpp"
#include "render/tile_tracer.hpp"

namespace smear {

/// Traces the pinhole rays that only AOVs need: through pixel centres at the frame's time for sharp labels, and toward
/// each label's point a frame later for the occlusion pass.
class LabelTracer {
public:
    /// All three must outlive it.
    LabelTracer(const PreparedScene& prepared, const FrameRequest& request, Film& film);

    [[nodiscard]] bool has_work() const { return now_ || later_; }
    /// Labels that are not sharp must have their central samples by now. Threads may trace different tiles at once.
    void trace(Worker& worker, const PixelRect& tile);

private:
    [[nodiscard]] PinholeRay centre_of(Vec2<int> pixel) const;
    void add_sharp_labels(Worker& worker, std::span<const Vec2<int>> pixels);
    void add_occlusion(Worker& worker, std::span<const Vec2<int>> pixels);
    [[nodiscard]] bool hides(const Label& found, const Label& point, double depth) const;

    const Scene& scene_;
    Film& film_;
    /// The request's settings, with paths that end at their first hit.
    RenderSettings settings_;
    tbb::enumerable_thread_specific<MotionVectors> vectors_;
    std::optional<Frame> now_;
    /// Set if a sequence of meshes has another topology a frame later.
    std::optional<PreparedScene> later_prepared_;
    std::optional<Frame> later_;
};

}  // namespace smear
