#pragma once

#include "math/wide.hpp"

namespace smear {

struct Triangle8 {
    Vec3x8 a, b, c;
};

/// A ray with its axes rotated so that it runs mostly along z, as the triangle test needs it.
template <class Float>
struct Sheared {
    Vec3<Float> origin;
    /// The direction's -x / z, -y / z and 1 / z.
    Vec3<Float> shear;

    /// Where a point with rotated axes lies, as seen along the ray.
    SMEAR_INLINE Vec2<Float> project(const Vec3<Float>& point) const {
        const Vec3<Float> v = point - origin;
        return {mul_add(shear.x, v.z, v.x), mul_add(shear.y, v.z, v.y)};
    }

    /// From a ray whose axes are already rotated.
    SMEAR_INLINE static Sheared of(const Vec3<Float>& origin, const Vec3<Float>& direction) {
        const Float per_z = 1.0F / direction.z;
        return {origin, {-direction.x * per_z, -direction.y * per_z, per_z}};
    }
};

using ShearedRay = Sheared<Float8>;

/// For each of eight rays, the rotation of axes that `ShearedRay` wants.
class AxisRotation {
public:
    SMEAR_INLINE explicit AxisRotation(const Vec3x8& direction)
        : along_x_(abs(direction.x) > max(abs(direction.y), abs(direction.z))),
          along_y_(abs(direction.y) > abs(direction.z)) {}

    SMEAR_INLINE Vec3x8 operator()(const Vec3x8& v) const {
        return select(along_x_, Vec3x8{v.y, v.z, v.x}, select(along_y_, Vec3x8{v.z, v.x, v.y}, v));
    }

private:
    Mask8 along_x_;
    Mask8 along_y_;
};

/// Twice the signed areas that a ray's line makes with the edges of triangles, each named by the corner opposite.
///
/// These are the edge tests of Woop, Benthin and Wald (2013): neighbours work out the same value for the edge that they
/// share, so no ray passes between them.
template <class Float>
struct Areas {
    Float a, b, c;

    /// From corners that the ray has projected.
    SMEAR_INLINE static Areas of(const Vec2<Float>& p, const Vec2<Float>& q, const Vec2<Float>& r) {
        return {r.x * q.y - r.y * q.x, p.x * r.y - p.y * r.x, q.x * p.y - q.y * p.x};
    }

    /// The triangles' axes are rotated as the ray's are.
    SMEAR_INLINE static Areas of(const ShearedRay& ray, const Triangle8& triangles) {
        return of(ray.project(triangles.a), ray.project(triangles.b), ray.project(triangles.c));
    }

    /// Where the line passes through. Both sides hold for a triangle that is seen edge on, which is then a miss.
    SMEAR_INLINE auto crossed() const { return (min(a, min(b, c)) >= 0.0F) ^ (max(a, max(b, c)) <= 0.0F); }

    /// The weights of the second and third corners where it does.
    SMEAR_INLINE Vec2<Float> barycentrics() const {
        const Float per_whole = 1.0F / (a + b + c);
        return {b * per_whole, c * per_whole};
    }

    /// Negative where the ray meets the side from which the corners run clockwise. `per_z` is its `shear.z`.
    SMEAR_INLINE Float winding(Float per_z) const { return flip_sign(a + b + c, per_z); }
};

using EdgeAreas = Areas<Float8>;

/// From the triangles' planes, which unlike a weighted mean of their corners is exact for a vast floor.
SMEAR_INLINE Float8 triangle_distances(const ShearedRay& ray, const Triangle8& triangles) {
    const auto& [a, b, c] = triangles;
    const Vec3x8 normal = cross(b - a, c - a);
    return dot(normal, a - ray.origin) * ray.shear.z /
           (normal.z - mul_add(normal.x, ray.shear.x, normal.y * ray.shear.y));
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
