#pragma once

#include "integrator/haze.hpp"
#include "integrator/stretches.hpp"
#include "integrator/wave.hpp"

namespace smear {

/// What media do to a wave's paths. The steps of each scattering come in the order below.
class MediaStage {
public:
    /// Finds the media on the way to `hits`.
    void find_stretches(const Wave& wave, const HitBatch& hits);
    /// Of the paths as they were then.
    [[nodiscard]] const Stretches& stretches() const { return on_paths_; }

    /// Adds the haze along each ray. Then it takes the paths that collide out of `wave.paths` and `hits`, and weights
    /// the rest.
    void fly_through(Wave& wave, HitBatch& hits);
    /// Queues shadow rays for those that collided, and appends those that go on to `wave.paths`.
    void scatter_collided(Wave& wave);

    /// Dims each light by the media on its ray. The rays are of no more use afterward.
    void dim_shadows(const Wave& wave, ShadowBatch& shadows);

private:
    /// False if it collides.
    bool fly_path(Wave& wave, std::size_t ray, Vec2f u);
    void note_collision(Wave& wave, std::size_t ray, const Flight& flight);

    Stretches on_paths_;
    Stretches on_shadows_;
    FloatColumn lengths_;
    UintColumn seeds_;
    /// For each slot, the source of the random numbers of its shadow rays, which each advance it.
    UintColumn streams_;
    Haze haze_;

    /// Each ray starts at its collision, and has the direction that it arrived in.
    PathBatch collided_;
    FloatColumn g_;
    /// All bits are set where it takes its own light samples, since the haze has left them out.
    UintColumn in_grid_;
};

}  // namespace smear
