#pragma once

#include "math/wide.hpp"

namespace smear {

/// An energy-preserving fix for shading normals: a one-to-one map that moves scattered directions from below the
/// horizon of the surface to above it.
///
/// At each azimuth, a lobe about a tilted normal reaches some depth below the horizon. Directions from that depth up to
/// the top of a band above the horizon are compressed into the band, and keep their azimuth. So a light's contribution
/// falls continuously to zero at the horizon, and the BSDF is unchanged above the band. Heights are cosines to `up`, in
/// which solid angle is uniform.
struct HorizonRemap8 {
    /// The band's height divided by that depth. A narrower band is brighter, and ends more abruptly.
    static constexpr float band_over_depth = 1.5F;

    /// A direction before the remapping, at which the lobes are evaluated.
    struct Unsqueezed {
        Vec3x8 direction;
        /// The Jacobian: solid angle before the remapping per unit solid angle after it. It is 0 below the horizon.
        Float8 stretch;
    };

    Vec3x8 up;
    /// The shading normal, and a second lobe normal (the clearcoat's), which may be zero.
    Vec3x8 normal;
    Vec3x8 other_normal;

    /// Remaps a direction sampled from a lobe to above the horizon.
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
        /// The unit vector of the azimuth, perpendicular to `up`.
        Vec3x8 outward;
        Float8 height;
        /// How far the lobes reach below the horizon at this azimuth.
        Float8 depth;
        Float8 band;

        SMEAR_INLINE Mask8 in_band() const { return (depth > 0.0F) & (height < band); }
    };

    SMEAR_INLINE Bearing bearing_of(const Vec3x8& direction) const {
        // The band must stop short of the pole, where the azimuth is undefined and the mapping would be discontinuous.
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
