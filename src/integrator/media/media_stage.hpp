#pragma once

#include "integrator/media/in_scatter.hpp"
#include "integrator/media/segments.hpp"
#include "integrator/wavefront.hpp"

namespace smear {

/// The participating media steps of the wavefront. At each depth they are called in the order below.
class MediaStage {
public:
    /// Finds the medium segments of each ray, up to its hit.
    void find_segments(const Wavefront& wavefront, const HitBatch& hits);
    /// The segments, indexed as the paths were at `find_segments`.
    [[nodiscard]] const MediumSegments& segments() const { return on_paths_; }

    /// Adds emission and in-scattering along each ray, and then samples free flights. Paths that collide are removed
    /// from `wavefront.paths` and `hits`, and the throughput of the others is weighted.
    void sample_free_flights(Wavefront& wavefront, HitBatch& hits);
    /// For the paths that collided, takes light samples in grids, plays Russian roulette and samples the phase
    /// function. Survivors are appended to `wavefront.paths`.
    void scatter_collided(Wavefront& wavefront);

    /// Multiplies each light sample by the transmittance of the media on its shadow ray. It overwrites the rays.
    void apply_transmittance(const Wavefront& wavefront, ShadowBatch& shadows);

private:
    /// Samples one ray's free flight. Returns false if it collides.
    bool advance_path(Wavefront& wavefront, std::size_t ray, Vec2f u);
    void note_collision(Wavefront& wavefront, std::size_t ray, const FreeFlight& flight);

    MediumSegments on_paths_;
    MediumSegments on_shadows_;
    FloatColumn lengths_;
    UintColumn seeds_;
    FloatColumn jitters_;
    /// For each slot, a counter that seeds the random numbers of its shadow rays. Each ray advances it.
    UintColumn streams_;
    InScatterEstimator in_scatter_;

    /// Each ray starts at its collision, and has the direction that it arrived in.
    PathBatch collided_;
    FloatColumn g_;
    /// All bits are set for a collision in a grid, which takes its own light samples: `InScatterEstimator` does so only
    /// for other media.
    UintColumn in_grid_;
};

}  // namespace smear
