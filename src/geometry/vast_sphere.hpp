#pragma once

#include "geometry/intersect.hpp"
#include "geometry/placement.hpp"

namespace smear {

/// Precise intersection with huge spheres such as a planet, for eight ray origins. Near the world origin, the sphere's
/// implicit function is evaluated relative to its precomputed value there, which avoids cancellation however far off
/// the centre is.
struct SphereLevels {
    /// True where the sphere is huge and the point is near the world origin. Elsewhere the usual formulas are more
    /// accurate.
    Mask8 holds{};
    /// The implicit function |p|^2 - 1, with p the point in the sphere's object space.
    Float8 level = 0.0F;

    SMEAR_INLINE SphereLevels(Float8 origin_level, const InverseTransform<Float8>& inverse, const Vec3x8& point) {
        constexpr float farthest_in_radii = 0.25F;
        const Mask8 vast = abs(origin_level) < 1.0F;
        if (!any(vast)) return;
        const Vec3x8 step = inverse.object_vector(point), origin = inverse.object_vector(-inverse.translation);
        holds = vast & (dot(step, step) < square(farthest_in_radii));
        level = origin_level + dot(step, mul_add(origin, 2.0F, step));
    }

    /// As `intersect_unit_sphere`, for rays from these points. The smaller root comes from Vieta's formula, which
    /// avoids cancellation.
    SMEAR_INLINE SphereHits intersect(const Vec3x8& origin, const Vec3x8& direction) const {
        const SphereHits plain = intersect_unit_sphere(origin, direction);
        if (!any(holds)) return plain;
        const Float8 square_length = dot(direction, direction), outward = dot(origin, direction);
        const Float8 larger = -(outward + flip_sign(sqrt(outward * outward - square_length * level), outward));
        const Float8 one = larger / square_length, other = level / larger;
        return {select(holds, min(one, other), plain.near), select(holds, max(one, other), plain.far)};
    }
};

}  // namespace smear
