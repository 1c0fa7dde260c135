#pragma once

#include "integrator/paths.hpp"

namespace smear {

SMEAR_INLINE void put_by_slot(FloatColumn& column, Uint8 slot, Float8 values, Mask8 active) {
    for_each_lane(active, [&](int lane) { column[slot[lane]] = values[lane]; });
}

/// By sample: how many times more the light that its ray finds would weigh in a plain path, neither guided nor steered,
/// and the same for its light samples. Clamps go by those weights, so that neither changes a pixel's mean.
struct ClampScales {
    FloatColumn found, direct;
    /// Until then all count as 1.
    bool are_tracked = false;

    void track(std::size_t samples) {
        if (std::exchange(are_tracked, true)) return;
        for (std::size_t first = 0; first < samples; first += lane_count) {
            found.store(first, 1.0F);
            direct.store(first, 1.0F);
        }
    }

    /// For paths that take light samples with that probability.
    SMEAR_INLINE void take_light_samples(Uint8 slot, Float8 chance, Mask8 active) {
        put_by_slot(direct, slot, gather(found.values.data(), slot & bits_of(active)) * chance, active);
    }
};

}  // namespace smear
