#pragma once

#include "geometry/intersect.hpp"
#include "geometry/placement.hpp"

namespace smear {

/// Eight points by spheres such as a planet. Near the world's origin, their heights are reckoned from that of the
/// origin itself, and so keep their digits however far off the centre is.
struct SphereLevels {
    /// Where the sphere is vast and the point near. Elsewhere the plain formulas are the better ones.
    Mask8 holds{};
    /// The squared length of the point in the sphere's space, less 1.
    Float8 level = 0.0F;

    SMEAR_INLINE SphereLevels(Float8 origin_level, const InverseTransform<Float8>& inverse, const Vec3x8& point) {
        constexpr float farthest_in_radii = 0.25F;
        const Mask8 vast = abs(origin_level) < 1.0F;
        if (!any(vast)) return;
        const Vec3x8 step = inverse.object_vector(point), origin = inverse.object_vector(-inverse.translation);
        holds = vast & (dot(step, step) < square(farthest_in_radii));
        level = origin_level + dot(step, mul_add(origin, 2.0F, step));
    }

    /// As `intersect_unit_sphere`, for rays from these points. The nearer root comes from the product of the two.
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
