#pragma once

#include "math/wide.hpp"

namespace smear {

/// Keeps the light of tilted lobes above a horizon, without loss and without a hard edge.
///
/// Toward each side, the lobes may reach some depth below the horizon. The directions from there up to a little above
/// it are squeezed into the band above it, each keeping its bearing. So what a light gives falls steadily to zero as it
/// sets, and above that band it is exactly what the lobes say. Heights are cosines to `up`, in which solid angle is
/// even.
struct Horizon8 {
    /// The height of the band over that depth. A lower band is brighter, and ends more abruptly.
    static constexpr float band_over_depth = 1.5F;

    /// A direction as the lobes see it.
    struct Unsqueezed {
        Vec3x8 direction;
        /// The solid angle there for each unit of it here; 0 below the horizon.
        Float8 stretch;
    };

    Vec3x8 up;
    /// Of the lobes, and of those that have another; that one may be zero.
    Vec3x8 normal;
    Vec3x8 other_normal;

    /// Where light goes that a lobe sends in `direction`.
    SMEAR_INLINE Vec3x8 squeezed(const Vec3x8& direction) const {
        const Bearing at = bearing_of(direction);
        const Float8 room = at.band - at.height;
        // The inverse of `unsqueezed`'s parabola.
        const Float8 sunk = 2.0F * room / (at.band + safe_sqrt(mul_add(4.0F * at.depth, room, square(at.band))));
        return select(at.in_band(), at_height(at, at.band * (1.0F - sunk)), direction);
    }

    SMEAR_INLINE Unsqueezed unsqueezed(const Vec3x8& direction) const {
        const Bearing at = bearing_of(direction);
        const Float8 per_band = 1.0F / at.band, sunk = 1.0F - at.height * per_band;
        const Float8 stretch = select(at.in_band(), mul_add(2.0F * at.depth * per_band, sunk, 1.0F), 1.0F);
        const Mask8 above = at.height > 0.0F;
        return {select(above & at.in_band(), at_height(at, at.height - at.depth * square(sunk)), direction),
                select(above, stretch, 0.0F)};
    }

private:
    struct Bearing {
        /// Level, and of unit length.
        Vec3x8 outward;
        Float8 height;
        /// How far the lobes reach below the horizon on that side.
        Float8 depth;
        Float8 band;

        SMEAR_INLINE Mask8 in_band() const { return (depth > 0.0F) & (height < band); }
    };

    SMEAR_INLINE Bearing bearing_of(const Vec3x8& direction) const {
        // A band that reached straight up, where no bearing holds, would meet its neighbours with a jump.
        constexpr float highest_band = 0.95F;
        const Float8 height = dot(direction, up);
        const Vec3x8 outward = normalize(mul_add(up, -height, direction));
        const auto depth_under = [&](const Vec3x8& lobe_normal) __attribute__((always_inline)) {
            const Float8 lean = dot(lobe_normal, outward);
            return select(lean > 0.0F, lean / sqrt(square(lean) + square(dot(lobe_normal, up))), 0.0F);
        };
        const Float8 depth = max(depth_under(normal), depth_under(other_normal));
        return {outward, height, depth, min(depth * band_over_depth, highest_band)};
    }

    SMEAR_INLINE Vec3x8 at_height(const Bearing& at, Float8 height) const {
        return mul_add(up, height, at.outward * safe_sqrt(1.0F - square(height)));
    }
};

}  // namespace smear
