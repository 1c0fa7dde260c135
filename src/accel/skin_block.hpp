#pragma once

#include <array>
#include <bit>
#include <span>

#include "geometry/intersect.hpp"
#include "math/wide.hpp"

namespace smear {

/// A joint's matrix is its three columns and then its translation, in the first twelve of `Rows16`.
inline constexpr int joint_values = 12;

/// Eight vertices at one time, and the linear maps that took them there.
struct PosedVertices {
    Vec3x8 positions;
    Basis8 axes;
};

/// A leaf of a deforming mesh: up to eight triangles on up to eight vertices, at rest, and what moves them.
///
/// In memory, the numbers of its joints and of its morphs follow, ascending and padded to a whole row. Then come a row
/// of weights for each joint, and three rows of offsets for each morph.
struct alignas(32) SkinBlock {
    /// Spare lanes of vertices and of triangles repeat the last.
    Vec3x8 rest;
    /// In order.
    Uint8 primitives;
    /// Each triangle's three vertices, at three bits each.
    Uint8 corners;
    std::uint32_t joint_count;
    std::uint32_t morph_count;

    /// Where the numbers start, in words, and how many rows come before the weights.
    static constexpr std::size_t numbers_at = 5 * lane_count + 2;
    static constexpr std::size_t head_rows(std::size_t terms) {
        return (numbers_at + terms + lane_count - 1) / lane_count;
    }

    /// The cache lines of a block with four joints.
    static constexpr std::size_t usual_lines = 5;

    SMEAR_INLINE void prefetch() const {
        for (std::size_t line = 0; line < usual_lines; ++line)
            __builtin_prefetch(reinterpret_cast<const std::byte*>(this) + line * cache_line_bytes);
    }
    SMEAR_INLINE std::span<const std::uint32_t> joints() const {
        return {reinterpret_cast<const std::uint32_t*>(this) + numbers_at, joint_count};
    }
    SMEAR_INLINE std::span<const std::uint32_t> morphs() const { return {joints().data() + joint_count, morph_count}; }
    SMEAR_INLINE Float8 weights(std::size_t term) const {
        return Float8::load(reinterpret_cast<const std::byte*>(this) +
                            (head_rows(joint_count + morph_count) + term) * row_bytes);
    }
    SMEAR_INLINE Vec3x8 offsets(std::size_t term) const {
        const std::size_t row = joint_count + 3 * term;
        return {weights(row), weights(row + 1), weights(row + 2)};
    }

    /// `joint(number)` gives a matrix and `weight(number)` a morph's weight. A term that a vertex lacks adds exactly 0,
    /// so a vertex lands on the same floats in every block that has it, and the mesh stays watertight.
    template <class Joint, class Weight>
    SMEAR_INLINE PosedVertices pose(const Joint& joint, const Weight& weight) const {
        Vec3x8 point = rest;
        for (std::size_t i = 0; i < morph_count; ++i) {
            if (const float amount = weight(morphs()[i]); amount != 0) point = mul_add(offsets(i), amount, point);
        }
        std::array<Float8, joint_values> m;
        m.fill(0.0F);
        for (std::size_t i = 0; i < joint_count; ++i) {
            const auto matrix = std::bit_cast<std::array<float, 16>>(joint(joints()[i]));
            const Float8 share = weights(i);
#pragma GCC unroll 12
            for (int k = 0; k < joint_values; ++k) m[k] = mul_add(share, matrix[k], m[k]);
        }
        const Basis8 axes{{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}};
        return {axes.to_world(point) + Vec3x8{m[9], m[10], m[11]}, axes};
    }

    SMEAR_INLINE std::array<int, 3> lanes_of_triangle(int lane) const {
        const auto bits = static_cast<int>(corners[lane]);
        return {bits & 7, bits >> 3 & 7, bits >> 6 & 7};
    }
    SMEAR_INLINE Triangle8 triangles(const Vec3x8& vertices) const {
        const auto corner = [&](Uint8 order) __attribute__((always_inline)) {
            return Vec3x8{permute(vertices.x, order), permute(vertices.y, order), permute(vertices.z, order)};
        };
        return {corner(corners), corner(corners >> 3), corner(corners >> 6)};
    }
};
static_assert(offsetof(SkinBlock, morph_count) == (SkinBlock::numbers_at - 1) * sizeof(std::uint32_t));

}  // namespace smear
