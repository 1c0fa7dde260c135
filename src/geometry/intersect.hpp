#pragma once

#include "math/wide.hpp"

namespace smear {

/// A ray with its axes rotated so that it runs mostly along z, as the triangle test needs it.
struct ShearedRay {
    Vec3x8 origin;
    /// The direction's x / z, y / z and 1 / z.
    Vec3x8 shear;
};

struct TriangleHits {
    /// Where the ray's line passes through the triangle.
    Mask8 inside;
    Float8 distance;
};

/// One ray against eight triangles, whose axes are rotated as the ray's are.
///
/// The edge tests are those of Woop, Benthin and Wald (2013): neighbours work out the same value for the edge that
/// they share, so no ray passes between them. The distance comes from the plane, which is exact for a vast floor.
SMEAR_INLINE TriangleHits intersect_triangles(const ShearedRay& ray, const Vec3x8& a, const Vec3x8& b,
                                              const Vec3x8& c) {
    const auto project = [&ray](const Vec3x8& vertex) __attribute__((always_inline)) {
        const Vec3x8 v = vertex - ray.origin;
        return Vec2<Float8>{mul_add(-ray.shear.x, v.z, v.x), mul_add(-ray.shear.y, v.z, v.y)};
    };
    const Vec2<Float8> p = project(a), q = project(b), r = project(c);
    const Float8 u = r.x * q.y - r.y * q.x, v = p.x * r.y - p.y * r.x, w = q.x * p.y - q.y * p.x;
    // Both hold for a triangle that is seen edge on, which is then a miss.
    const Mask8 inside = (min(u, min(v, w)) >= 0.0F) ^ (max(u, max(v, w)) <= 0.0F);

    const Vec3x8 normal = cross(b - a, c - a);
    const Float8 approach = mul_add(normal.x, ray.shear.x, mul_add(normal.y, ray.shear.y, normal.z));
    return {inside, dot(normal, a - ray.origin) / approach * ray.shear.z};
}

struct SphereHits {
    /// NaN where the line misses.
    Float8 near;
    Float8 far;
};

/// Eight rays, of any length, against the unit sphere. The half chord comes from the point of closest approach, which
/// keeps its digits for a distant sphere (Haines et al. 2019).
SMEAR_INLINE SphereHits intersect_unit_sphere(const Vec3x8& origin, const Vec3x8& direction) {
    const Float8 per_square = 1.0F / dot(direction, direction);
    const Float8 middle = -dot(origin, direction) * per_square;
    const Vec3x8 closest = mul_add(direction, middle, origin);
    const Float8 half_chord = sqrt((1.0F - dot(closest, closest)) * per_square);
    return {middle - half_chord, middle + half_chord};
}

}  // namespace smear
