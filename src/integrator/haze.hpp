#pragma once

#include "integrator/medium_points.hpp"
#include "integrator/stretches.hpp"

namespace smear {

/// The light that media add along rays, wherever those collide: all that they emit, and what homogeneous ones scatter
/// straight from the lights. It is sampled where it is likely to be bright, which for a small lamp is far from where a
/// ray is likely to collide.
class Haze {
public:
    void add(Wave& wave, const Stretches& stretches);

private:
    /// The one stretch of a ray that is sampled, and the inverse of its chance.
    struct Pick {
        std::uint32_t ray;
        float weight;
        const Stretch* stretch;
    };

    void add_glow(Wave& wave, const Stretches& stretches);
    void pick_stretches(const Wave& wave, const Stretches& stretches);
    /// For the eight picks from `first` on.
    void queue_light(Wave& wave, const Stretches& stretches, std::uint32_t source, std::size_t first);
    /// Moves the light that camera rays have gained at `distances_` into their first hits.
    void note_gains(Wave& wave, std::uint32_t round);

    std::vector<Pick> picks_;
    /// For each ray, of its latest sample.
    FloatColumn distances_;
    /// For each slot, the solids around that.
    std::array<Interior, batch_capacity> interiors_;
};

}  // namespace smear
