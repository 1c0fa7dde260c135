#pragma once

#include <array>
#include <bit>
#include <span>

#include "accel/triangle_block.hpp"

namespace smear {

/// A joint's matrix is its three columns and then its translation, in the first twelve of sixteen floats.
inline constexpr int joint_values = 12;

/// Adds one joint's term of linear blend skinning to `sum`. A joint that does not affect a vertex adds exactly 0, so a
/// shared vertex is bit-identical in every block and the mesh stays watertight.
template <class Matrix, class Float>
SMEAR_INLINE Vec3<Float> add_joint(const Vec3<Float>& sum, const Matrix& m, const Float& share,
                                   const Vec3<Float>& point) {
    const auto along = [&](int k, const Float& so_far) __attribute__((always_inline)) {
        return mul_add(mul_add(point.x, m[k], mul_add(point.y, m[3 + k], mul_add(point.z, m[6 + k], m[9 + k]))), share,
                       so_far);
    };
    return {along(0, sum.x), along(1, sum.y), along(2, sum.z)};
}

/// One vertex at one time: its blended skinning matrix (twelve floats), and then its position (three).
struct alignas(64) VertexPose {
    std::array<float, 16> values;
};

/// A BVH leaf of a deforming mesh: its rest-pose vertices, skin weights and morph offsets. Spare lanes repeat the last
/// vertex.
///
/// In memory, the indices of its joints and then of its morph targets follow, ascending and padded to a whole cache
/// line. Then come one cache line of weights for each joint, and three of offsets for each morph target.
struct alignas(cache_line_bytes) SkinBlock : IndexedTriangles {
    std::uint32_t joint_count;
    std::uint32_t morph_count;

    /// The offset of those indices in 32-bit words, and the number of cache lines before the weights.
    static constexpr std::size_t numbers_at = sizeof(IndexedTriangles) / sizeof(std::uint32_t) + 2;
    static constexpr std::size_t head_lines(std::size_t terms) { return (numbers_at + terms + width - 1) / width; }

    /// The cache lines of a block with three joints.
    static constexpr std::size_t usual_lines = 8;

    SMEAR_INLINE void prefetch() const {
        for (std::size_t i = 0; i < usual_lines; ++i) prefetch_line(reinterpret_cast<const Line*>(this) + i);
    }
    SMEAR_INLINE std::span<const std::uint32_t> joints() const {
        return {reinterpret_cast<const std::uint32_t*>(this) + numbers_at, joint_count};
    }
    SMEAR_INLINE std::span<const std::uint32_t> morphs() const { return {joints().data() + joint_count, morph_count}; }
    SMEAR_INLINE const Line* weights() const {
        return reinterpret_cast<const Line*>(this) + head_lines(joint_count + morph_count);
    }
    SMEAR_INLINE Vec3x16 offsets(std::size_t term) const { return vectors_at(weights() + joint_count + 3 * term); }

    /// The vertices after morphing. `weight(number)` gives a morph target's weight.
    template <class Weight>
    SMEAR_INLINE Vec3x16 morphed(const Weight& weight) const {
        Vec3x16 point = vectors_at(vertices.data());
        for (std::size_t i = 0; i < morph_count; ++i) {
            if (const float amount = weight(morphs()[i]); amount != 0) point = mul_add(offsets(i), amount, point);
        }
        return point;
    }

    /// Morphing and then linear blend skinning. `joint(number)` gives a skinning matrix.
    template <class Joint, class Weight>
    SMEAR_INLINE Vec3x16 pose(const Joint& joint, const Weight& weight) const {
        const Vec3x16 point = morphed(weight);
        Vec3x16 sum = Vec3x16::all(0.0F);
        for (std::size_t i = 0; i < joint_count; ++i)
            sum = add_joint(sum, Scalars16(joint(joints()[i])), Float16::load(&weights()[i]), point);
        return sum;
    }

    /// As `pose` for the corners of one triangle, with their blended matrices.
    template <class Joint, class Weight>
    SMEAR_INLINE void pose_corners(int triangle, const Joint& joint, const Weight& weight, VertexPose* poses) const {
        const std::array<int, 3> lanes = lanes_of_triangle(triangle);
        const Vec3x16 point = morphed(weight);
        Vec3x16 sum = Vec3x16::all(0.0F);
        std::array<Float16, 3> m{0.0F, 0.0F, 0.0F};
        const Line* shares = weights();
        for (std::size_t i = 0; i < joint_count; ++i) {
            const Float16 matrix = joint(joints()[i]);
            sum = add_joint(sum, Scalars16(matrix), Float16::load(&shares[i]), point);
#pragma GCC unroll 3
            for (int k = 0; k < 3; ++k) m[k] = mul_add(shares[i][lanes[k]], matrix, m[k]);
        }
        const Scalars16 x(sum.x), y(sum.y), z(sum.z);
#pragma GCC unroll 3
        for (int k = 0; k < 3; ++k) {
            m[k].store(&poses[k]);
            poses[k].values[joint_values] = x[lanes[k]];
            poses[k].values[joint_values + 1] = y[lanes[k]];
            poses[k].values[joint_values + 2] = z[lanes[k]];
        }
    }

    SMEAR_INLINE static Vec3x16 vectors_at(const Line* lines) {
        return {Float16::load(lines), Float16::load(lines + 1), Float16::load(lines + 2)};
    }
};

}  // namespace smear
