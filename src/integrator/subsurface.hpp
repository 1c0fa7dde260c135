#pragma once

#include "integrator/random_walk.hpp"
#include "integrator/vertex.hpp"

namespace smear {

/// Subsurface scattering. A path that enters a surface walks within its shape, and leaves it as from a white, matte
/// surface. All of that counts as one diffuse scattering.
class SubsurfaceStage {
public:
    /// Takes over the `lanes` whose `bounce` is into the surface.
    void enter(const Wavefront& wavefront, const Vertex8& vertex, const BsdfSample& bounce, Mask8 lanes);

    /// Walks the paths that have entered, lights them where they leave, and appends them to `wavefront.paths`. The
    /// shadow queues must be empty, and `surfaces` is scratch space.
    void finish(Wavefront& wavefront, SurfaceBatch& surfaces);

    [[nodiscard]] bool empty() const { return paths_.rays.size == 0; }

private:
    void shade_exits(Wavefront& exits, SurfaceBatch& surfaces);

    RandomWalks walks_;
    /// Each has a ray of no length into its hit. That is its entry, until its walk has found an exit.
    PathBatch paths_;
    HitBatch hits_;
};

}  // namespace smear
