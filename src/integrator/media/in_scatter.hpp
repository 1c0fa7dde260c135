#pragma once

#include "integrator/media/medium_points.hpp"
#include "integrator/media/segments.hpp"

namespace smear {

/// The light that media add along rays, wherever those collide: all that they emit, and what homogeneous ones scatter
/// straight from the lights. It is sampled where it is likely to be bright, which for a small lamp is far from where a
/// ray is likely to collide.
class InScatterEstimator {
public:
    void add(Wavefront& wave, const MediumSegments& segments);

private:
    /// The one stretch of a ray that is sampled, and the inverse of its chance.
    struct Pick {
        std::uint32_t ray;
        float weight;
        const MediumSegment* segment;
    };

    void add_glow(Wavefront& wave, const MediumSegments& segments);
    void pick_segments(const Wavefront& wave, const MediumSegments& segments);
    /// For the eight picks from `first` on.
    void queue_light(Wavefront& wave, const MediumSegments& segments, std::uint32_t source, std::size_t first);
    /// Moves the light that camera rays have gained at `distances_` into their first hits.
    void note_gains(Wavefront& wave, std::uint32_t round);

    std::vector<Pick> picks_;
    /// For each ray, of its latest sample.
    FloatColumn distances_;
    /// For each slot, the solids around that.
    std::array<DielectricStack, batch_capacity> interiors_;
};

}  // namespace smear
