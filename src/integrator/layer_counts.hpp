#pragma once

#include "integrator/paths.hpp"
#include "materials/material_row.hpp"

namespace smear {

/// Counts the transparent surfaces that rays have passed, for `RenderSettings::max_transparent_depth`.
struct LayerCounts {
    /// The flags of the surfaces that count.
    static constexpr std::uint32_t counted = MaterialRow::see_through | MaterialRow::sheer;

    /// 0 for no limit, and then nothing is counted.
    std::uint32_t most = 0;
    UintColumn passed;

    /// Those `active` lanes whose rays, which have these numbers, may pass no more.
    SMEAR_INLINE Mask8 are_spent(Uint8 rays, Mask8 active) const {
        if (most == 0) return {};
        return active & ~(gather_words<4>(passed.values.data(), rays & bits_of(active)) < most);
    }
    SMEAR_INLINE void add(Uint8 rays, Mask8 active) {
        if (most > 0) for_each_lane(active, [&](int lane) { ++passed[rays[lane]]; });
    }
};

}  // namespace smear
