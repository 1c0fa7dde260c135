#pragma once

#include <array>
#include <cstdint>

#include "geometry/intersect.hpp"

namespace smear {

/// Up to sixteen triangles on up to sixteen vertices, all of which one ray meets in one SIMD step.
struct SharedCorners {
    static constexpr int width = wide_lane_count;
    /// About as many triangles as fit: 5 loose ones do, or 8 in quads, or 13 in a patch of a surface.
    static constexpr std::uint32_t usual_triangles = 8;
    /// A cache line.
    using Line = std::array<float, width>;

    /// By axis.
    std::array<Line, 3> vertices;
    /// In order.
    std::array<std::uint32_t, width> primitives;
    /// Each triangle's three vertices, at four bits each. A spare one is a point, which no ray crosses.
    std::array<std::uint16_t, width> corners;
    std::uint32_t triangle_count;

    void add_triangle(std::uint32_t primitive, const std::array<std::uint32_t, 3>& lanes) {
        primitives[triangle_count] = primitive;
        corners[triangle_count++] = static_cast<std::uint16_t>(lanes[0] | lanes[1] << 4 | lanes[2] << 8);
    }
    SMEAR_INLINE std::array<int, 3> lanes_of_triangle(int triangle) const {
        const int bits = corners[triangle];
        return {bits & 15, bits >> 4 & 15, bits >> 8 & 15};
    }

    /// Those in the lanes that `chosen` names, with their vertices at `points`.
    SMEAR_INLINE Triangle8 triangles(const Vec3x16& points, Uint8 chosen) const {
        const Uint8 bits = permute(Uint8::load(&corners), chosen >> 1) >> ((chosen & 1U) << 4);
        const auto corner = [&](Uint8 order) __attribute__((always_inline)) {
            return Vec3x8{permute(points.x, order), permute(points.y, order), permute(points.z, order)};
        };
        return {corner(bits), corner(bits >> 4), corner(bits >> 8)};
    }
    SMEAR_INLINE Uint8 primitives_in(Uint8 chosen) const {
        return bits_of(permute(Float16::load(&primitives), chosen));
    }

    /// A bit for each triangle that one ray's line passes through. The axes of `points` are rotated as the ray's are.
    SMEAR_INLINE unsigned crossed(const Sheared<Float16>& ray, const Vec3x16& points, std::uint32_t skipped) const {
        const Vec2<Float16> seen = ray.project(points);
        const auto corner = [&](unsigned k) __attribute__((always_inline)) {
            return Vec2<Float16>{permute(seen.x, corners.data(), 4 * k), permute(seen.y, corners.data(), 4 * k)};
        };
        return Areas<Float16>::of(corner(0), corner(1), corner(2)).crossed() & ~places_of(skipped, primitives.data());
    }
};

/// A leaf of a rigid mesh.
struct alignas(cache_line_bytes) TriangleBlock : SharedCorners {};

}  // namespace smear
