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

    struct Remapped {
        Vec3x8 direction;
        /// The Jacobian: solid angle before the remapping per unit solid angle after it. It is 0 below the horizon.
        Float8 stretch;
    };

    Vec3x8 up;
    /// The shading normal, and a second lobe normal (the clearcoat's), which may be zero.
    Vec3x8 normal;
    Vec3x8 other_normal;

    /// Remaps a direction sampled from a lobe to above the horizon.
    SMEAR_INLINE Remapped squeezed(const Vec3x8& direction) const {
        const Bearing at = bearing_of(direction);
        const Float8 room = at.band - at.height;
        // The inverse of `unsqueezed`'s parabola.
        const Float8 sunk = 2.0F * room / (at.band + safe_sqrt(mul_add(4.0F * at.depth, room, square(at.band))));
        return {select(at.in_band(), at_height(at, at.band * (1.0F - sunk)), direction), at.stretch(sunk)};
    }

    /// The direction before the remapping, at which the lobes are evaluated.
    SMEAR_INLINE Remapped unsqueezed(const Vec3x8& direction) const {
        const Bearing at = bearing_of(direction);
        const Float8 sunk = mul_add(-at.height, at.per_band, 1.0F);
        const Mask8 above = at.height > 0.0F;
        return {select(above & at.in_band(), at_height(at, at.height - at.depth * square(sunk)), direction),
                select(above, at.stretch(sunk), 0.0F)};
    }

private:
    struct Bearing {
        /// The direction's part that is perpendicular to `up`, and one over its squared length.
        Vec3x8 level;
        Float8 per_level;
        Float8 height;
        /// How far the lobes reach below the horizon at this azimuth.
        Float8 depth;
        Float8 band;
        Float8 per_band;

        SMEAR_INLINE Mask8 in_band() const { return (depth > 0.0F) & (height < band); }
        SMEAR_INLINE Float8 stretch(Float8 sunk) const {
            return select(in_band(), mul_add(2.0F * depth * per_band, sunk, 1.0F), 1.0F);
        }
    };

    SMEAR_INLINE Bearing bearing_of(const Vec3x8& direction) const {
        // The band must stop short of the pole, where the azimuth is undefined and the mapping would be discontinuous.
        constexpr float highest_band = 0.95F;
        const Float8 height = dot(direction, up);
        const Vec3x8 level = mul_add(up, -height, direction);
        const Float8 squared = dot(level, level);
        // The depth is `lean` / `slant`. Roots and quotients that do not wait for each other are much quicker.
        const auto slant_of = [&](Float8 lean, const Vec3x8& lobe_normal) __attribute__((always_inline)) {
            return sqrt(mul_add(lean, lean, square(dot(lobe_normal, up)) * squared));
        };
        Float8 lean = dot(normal, level), slant = slant_of(lean, normal);
        if (const Float8 other_lean = dot(other_normal, level); any(other_lean > 0.0F)) {
            const Float8 other_slant = slant_of(other_lean, other_normal);
            const Mask8 deeper = (other_lean > 0.0F) & (other_lean * slant > lean * other_slant);
            lean = select(deeper, other_lean, lean);
            slant = select(deeper, other_slant, slant);
        }
        const Float8 depth = lean / slant;
        return {level,
                1.0F / squared,
                height,
                depth,
                min(depth * band_over_depth, highest_band),
                max(slant / (lean * band_over_depth), 1 / highest_band)};
    }

    SMEAR_INLINE Vec3x8 at_height(const Bearing& at, Float8 height) const {
        return mul_add(up, height, at.level * safe_sqrt(mul_add(-height, height, 1.0F) * at.per_level));
    }
};

}  // namespace smear
