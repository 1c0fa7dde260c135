#pragma once

#include "math/wide.hpp"

namespace smear {

struct Triangle8 {
    Vec3x8 a, b, c;
};

/// A ray prepared for the watertight ray-triangle test (Woop, Benthin and Wald 2013). Its axes are permuted so that z
/// is the dominant axis of its direction, and the shear maps the direction onto z.
template <class Float>
struct Sheared {
    Vec3<Float> origin;
    /// The direction's -x / z, -y / z and 1 / z.
    Vec3<Float> shear;

    /// Translates and shears a point with permuted axes into 2D ray space, where the ray passes through (0, 0).
    SMEAR_INLINE Vec2<Float> project(const Vec3<Float>& point) const {
        const Vec3<Float> v = point - origin;
        return {mul_add(shear.x, v.z, v.x), mul_add(shear.y, v.z, v.y)};
    }

    /// From a ray whose axes are already permuted.
    SMEAR_INLINE static Sheared of(const Vec3<Float>& origin, const Vec3<Float>& direction) {
        const Float per_z = 1.0F / direction.z;
        return {origin, {-direction.x * per_z, -direction.y * per_z, per_z}};
    }
};

using ShearedRay = Sheared<Float8>;

/// For each of eight rays, the cyclic permutation of axes that makes z the dominant axis of its direction.
class AxisPermutation {
public:
    SMEAR_INLINE explicit AxisPermutation(const Vec3x8& direction)
        : along_x_(abs(direction.x) > max(abs(direction.y), abs(direction.z))),
          along_y_(abs(direction.y) > abs(direction.z)) {}

    SMEAR_INLINE Vec3x8 operator()(const Vec3x8& v) const {
        return select(along_x_, Vec3x8{v.y, v.z, v.x}, select(along_y_, Vec3x8{v.z, v.x, v.y}, v));
    }

private:
    Mask8 along_x_;
    Mask8 along_y_;
};

/// The edge functions of the watertight ray-triangle test (Woop, Benthin and Wald 2013): twice the signed area that the
/// ray forms with each projected edge, named by the opposite corner.
///
/// Adjacent triangles compute the same magnitude for their shared edge, so no ray passes between them.
template <class Float>
struct EdgeFunctions {
    Float a, b, c;

    /// From corners in 2D ray space, as `Sheared::project` gives them.
    SMEAR_INLINE static EdgeFunctions of(const Vec2<Float>& p, const Vec2<Float>& q, const Vec2<Float>& r) {
        return {r.x * q.y - r.y * q.x, p.x * r.y - p.y * r.x, q.x * p.y - q.y * p.x};
    }

    /// The triangles' axes are permuted as the ray's are.
    SMEAR_INLINE static EdgeFunctions of(const ShearedRay& ray, const Triangle8& triangles) {
        return of(ray.project(triangles.a), ray.project(triangles.b), ray.project(triangles.c));
    }

    /// True where the three edge functions agree in sign. All are zero for a triangle seen edge on, which is a miss.
    SMEAR_INLINE auto crossed() const { return (min(a, min(b, c)) >= 0.0F) ^ (max(a, max(b, c)) <= 0.0F); }

    /// The barycentric coordinates of the second and third corners, valid where `crossed` is true.
    SMEAR_INLINE Vec2<Float> barycentrics() const {
        const Float per_whole = 1.0F / (a + b + c);
        return {b * per_whole, c * per_whole};
    }

    /// Negative where the ray hits the side from which the corners run clockwise. `per_z` is its `shear.z`.
    SMEAR_INLINE Float winding(Float per_z) const { return flip_sign(a + b + c, per_z); }
};

using EdgeFunctions8 = EdgeFunctions<Float8>;

/// The ray parameter t from the triangle's plane equation. Unlike interpolating the vertices' depths by barycentrics,
/// this stays accurate for a huge triangle such as a floor.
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

/// Intersects eight rays, not necessarily normalised, with the unit sphere. The half chord comes from the point of
/// closest approach, which avoids cancellation for a distant sphere (Haines et al. 2019).
SMEAR_INLINE SphereHits intersect_unit_sphere(const Vec3x8& origin, const Vec3x8& direction) {
    const Float8 per_square = 1.0F / dot(direction, direction);
    const Float8 middle = -dot(origin, direction) * per_square;
    const Vec3x8 closest = mul_add(direction, middle, origin);
    const Float8 half_chord = sqrt((1.0F - dot(closest, closest)) * per_square);
    return {middle - half_chord, middle + half_chord};
}

}  // namespace smear
