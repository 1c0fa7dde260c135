#pragma once

#include "accel/traversal.hpp"
#include "integrator/paths.hpp"
#include "integrator/surfaces.hpp"

namespace smear {

/// Traces rays through what is hidden or partly opaque. A ray that passes a surface is sent on from there, so the BVH
/// knows nothing of materials, and a scene without such surfaces pays nothing.
class Visibility {
public:
    /// Finds where each path's ray stops, and weights its throughput for the choices on the way.
    void find_hits(const Frame& frame, int depth, PathBatch& paths, HitBatch& hits);

    /// Dims each of `light` by what lies on its ray, up to distance 1.
    void cast_shadows(const Frame& frame, const RayBatch& rays, LightBatch& light);

private:
    /// Sends the rays listed in `sources_` on from hit to hit. `passes` is given eight hits, their opacities, their
    /// sources and their layer, and says which go on. Each ray's last hit or miss is left in `hits`.
    template <class Passes>
    void follow(const Frame& frame, const RayBatch& rays, float farthest, HitBatch& hits, Passes passes);
    /// Makes `rays_` those of `sources_` that have hit something, and fetches their surfaces.
    void gather_hits(const Frame& frame, const RayBatch& rays, const HitBatch& hits);

    Traversal traversal_;
    RayBatch rays_;
    HitBatch hits_;
    HitBatch shadow_hits_;
    SurfaceBatch surfaces_;
    /// For each of `rays_`, its place in the caller's batch.
    UintColumn sources_;
};

}  // namespace smear
