#pragma once

#include <array>
#include <cstdint>

#include "geometry/intersect.hpp"

namespace smear {

/// An indexed leaf of up to sixteen triangles on up to sixteen vertices. One SIMD test checks a ray against them all.
struct IndexedTriangles {
    static constexpr int width = wide_lane_count;
    /// The typical capacity: 5 unconnected triangles fit, or 8 in quads, or 13 in a connected patch.
    static constexpr std::uint32_t usual_triangles = 8;
    /// A cache line.
    using Line = std::array<float, width>;

    /// The positions in SoA form, one line for each axis.
    std::array<Line, 3> vertices;
    /// The triangles' indices in the mesh, ascending.
    std::array<std::uint32_t, width> primitives;
    /// Each triangle's first two vertex indices, at four bits each, and its third. An unused triangle is a point.
    std::array<std::uint8_t, width> first_corners, third_corners;
    std::uint32_t triangle_count;

    void add_triangle(std::uint32_t primitive, const std::array<std::uint32_t, 3>& lanes) {
        primitives[triangle_count] = primitive;
        first_corners[triangle_count] = static_cast<std::uint8_t>(lanes[0] | lanes[1] << 4);
        third_corners[triangle_count++] = static_cast<std::uint8_t>(lanes[2]);
    }
    SMEAR_INLINE std::array<Order16, 3> corners() const {
        return {{{first_corners.data(), 0}, {first_corners.data(), 4}, {third_corners.data(), 0}}};
    }
    SMEAR_INLINE std::array<int, 3> lanes_of_triangle(int triangle) const {
        return {first_corners[triangle] & 15, first_corners[triangle] >> 4, third_corners[triangle]};
    }

    /// `axis(k)` gives the k-th coordinates of the sixteen vertices.
    template <class Axis>
    SMEAR_INLINE std::array<Vec3f, 3> triangle(int number, const Axis& axis) const {
        const auto corner = [&](int lane) __attribute__((always_inline)) {
            return Vec3f{axis(0)[lane], axis(1)[lane], axis(2)[lane]};
        };
        const auto [a, b, c] = lanes_of_triangle(number);
        return {corner(a), corner(b), corner(c)};
    }

    /// A conservative 2D test: a bit for each triangle that one ray's line passes through, and for some near misses.
    /// The axes of `points` are permuted as the ray's are.
    SMEAR_INLINE unsigned candidates(const Sheared<Float16>& ray, const Vec3x16& points, std::uint32_t skipped) const {
        const Vec2<Float16> seen = ray.project(points);
#ifdef SMEAR_AVX512
        const auto corner = [&](int k) __attribute__((always_inline)) {
            return Vec2<Float16>{permute(seen.x, corners()[k]), permute(seen.y, corners()[k])};
        };
        const unsigned near = EdgeFunctions<Float16>::of(corner(0), corner(1), corner(2)).crossed();
#else
        // Without AVX-512, permuting sign bytes is far cheaper than permuting floats. So this only tests the ray
        // against each projected triangle's 2D bounds, along the axes and along the diagonals.
        const unsigned near =
            boxes_origin(seen.x, seen.y, corners()) & boxes_origin(seen.x + seen.y, seen.x - seen.y, corners());
#endif
        return near & ~places_of(skipped, primitives.data());
    }
};

/// A leaf of a rigid mesh.
struct alignas(cache_line_bytes) TriangleBlock : IndexedTriangles {};

}  // namespace smear
