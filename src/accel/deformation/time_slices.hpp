#pragma once

#include <span>
#include <vector>

#include "accel/deformation/chord_path.hpp"
#include "accel/deformation/skin_bvh.hpp"

namespace smear {

/// A part of the shutter over which a deforming mesh's vertices move nearly in straight lines.
struct TimeSlice {
    /// The first and the last float of its times.
    float first = 0;
    float last = 1;
    /// The joints' matrices and the morphs' weights at those two times.
    std::array<std::vector<Rows16>, 2> joints;
    std::array<std::vector<float>, 2> weights;
    /// How far each joint takes a vertex off its straight line, and each weight strays from its own.
    std::vector<float> joint_strays;
    std::vector<float> weight_strays;
    /// At least how much any joint lengthens a vector, and the same for any joint's change over the slice.
    float stretch = 0;
    float stretch_of_change = 0;

    /// At the start for an `end` of 0, and at the end for 1.
    SMEAR_INLINE Vec3x16 vertices(const SkinBlock& block, int end) const {
        return block.pose([&](std::uint32_t i) { return Float16::load(&joints[end][i]); },
                          [&](std::uint32_t i) { return weights[end][i]; });
    }
    /// No vertex of the block, as rays find it, is ever farther than this from its straight line.
    [[nodiscard]] Rows16 strays(const SkinBlock& block) const;
};

/// Cuts the shutter into at most `most` slices, in order, until vertices stray by little beside the size of a block.
std::vector<TimeSlice> slice_shutter(const SkinBvh& tree, std::span<const ChordPath> joints,
                                     std::span<const ChordPath> weights, std::size_t most);

}  // namespace smear
