#pragma once

#include "integrator/media/medium_points.hpp"
#include "integrator/media/segments.hpp"

namespace smear {

/// Estimates the radiance that media add along rays, independently of free-flight sampling: emission from all media,
/// and next-event estimation in all but plain grids. It samples its own distances, because the light of a small emitter
/// is concentrated far from where a ray is likely to collide.
class InScatterEstimator {
public:
    void add(Wavefront& wavefront, const MediumSegments& segments);

private:
    /// The part of one segment of a ray that was chosen for next-event estimation. `weight` is 1 / its probability.
    struct Pick {
        std::uint32_t ray;
        float weight;
        const MediumSegment* segment;
        float start = segment->start;
        float end = segment->end;
        /// The least extinction of any channel there.
        float sigma = min_of(segment->sigma_t);

        /// Narrows a pick to one of its slabs, unless they are so alike that it is better sampled as a whole.
        void choose_slab(float u);
    };

    void add_medium_emission(Wavefront& wavefront, const MediumSegments& segments);
    void pick_segments(const Wavefront& wavefront, const MediumSegments& segments);
    /// Samples a distance and a light for the eight picks from `first` on, and queues their shadow rays.
    void queue_light(Wavefront& wavefront, const MediumSegments& segments, std::uint32_t source, std::size_t first);
    /// Records in `FirstHit::in_scatter` the radiance that camera rays have just gained at `distances_`.
    void note_gains(Wavefront& wavefront, std::uint32_t round);

    std::vector<Pick> picks_;
    /// For each ray, the distance of its latest sample.
    FloatColumn distances_;
    /// For each slot, the solids that contain that sample.
    std::array<DielectricStack, batch_capacity> interiors_;
};

}  // namespace smear
