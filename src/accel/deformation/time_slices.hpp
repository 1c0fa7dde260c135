#pragma once

#include <span>
#include <vector>

#include "accel/deformation/chord_path.hpp"
#include "accel/deformation/skin_bvh.hpp"

namespace smear {

/// A segment of the shutter over which a deforming mesh's vertices move nearly linearly.
struct TimeSlice {
    /// The first and the last shutter time in the slice, both inclusive.
    float first = 0;
    float last = 1;
    /// The joints' matrices and the morphs' weights at those two times.
    std::array<std::vector<Rows16>, 2> joints;
    std::array<std::vector<float>, 2> weights;
    /// Bounds on the deviation from linear motion: of the vertices under each joint, and of each morph weight.
    std::vector<float> joint_strays;
    std::vector<float> weight_strays;
    /// Upper bounds on the spectral norm of any joint matrix, and of any joint matrix's change over the slice.
    float stretch = 0;
    float stretch_of_change = 0;

    /// The block's posed vertices at the slice's start (`end` = 0) or end (`end` = 1).
    SMEAR_INLINE Vec3x16 vertices(const SkinBlock& block, int end) const {
        return block.pose([&](std::uint32_t i) { return Float16::load(&joints[end][i]); },
                          [&](std::uint32_t i) { return weights[end][i]; });
    }
    /// For each vertex of the block, a bound on its distance from linear motion, including the rounding in traversal.
    [[nodiscard]] Rows16 strays(const SkinBlock& block) const;
};

/// Splits the shutter into at most `most` slices, in time order, until the vertices' deviation from linear motion is
/// small compared with the size of a leaf.
std::vector<TimeSlice> slice_shutter(const SkinBvh& tree, std::span<const ChordPath> joints,
                                     std::span<const ChordPath> weights, std::size_t most);

}  // namespace smear
