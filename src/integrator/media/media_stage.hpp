#pragma once

#include "integrator/media/in_scatter.hpp"
#include "integrator/media/segments.hpp"
#include "integrator/wavefront.hpp"

namespace smear {

/// What media do to a wave's paths. The steps of each scattering come in the order below.
class MediaStage {
public:
    /// Finds the media on the way to `hits`.
    void find_segments(const Wavefront& wave, const HitBatch& hits);
    /// Of the paths as they were then.
    [[nodiscard]] const MediumSegments& segments() const { return on_paths_; }

    /// Adds the haze along each ray. Then it takes the paths that collide out of `wave.paths` and `hits`, and weights
    /// the rest.
    void fly_through(Wavefront& wave, HitBatch& hits);
    /// Queues shadow rays for those that collided, and appends those that go on to `wave.paths`.
    void scatter_collided(Wavefront& wave);

    /// Dims each light by the media on its ray. The rays are of no more use afterward.
    void dim_shadows(const Wavefront& wave, ShadowBatch& shadows);

private:
    /// False if it collides.
    bool fly_path(Wavefront& wave, std::size_t ray, Vec2f u);
    void note_collision(Wavefront& wave, std::size_t ray, const Flight& flight);

    MediumSegments on_paths_;
    MediumSegments on_shadows_;
    FloatColumn lengths_;
    UintColumn seeds_;
    /// For each slot, the source of the random numbers of its shadow rays, which each advance it.
    UintColumn streams_;
    InScatterEstimator in_scatter_;

    /// Each ray starts at its collision, and has the direction that it arrived in.
    PathBatch collided_;
    FloatColumn g_;
    /// All bits are set where it takes its own light samples, since the haze has left them out.
    UintColumn in_grid_;
};

}  // namespace smear
