#pragma once

#include <memory>
#include <vector>

#include "accel/swept_tree.hpp"

namespace smear {

/// All that the BVH knows of what deforms a mesh during one shutter.
struct Deformer {
    std::uint32_t instance = 0;
    std::shared_ptr<const SkinTree> tree;
    /// For each of the tree's joints, a matrix from the mesh's positions to the world, which is 0 while the mesh is
    /// absent. Its sweep holds for all of the mesh.
    std::vector<std::unique_ptr<Signal>> joints;
    /// For each morph, its weight alone.
    std::vector<std::unique_ptr<Signal>> weights;
};

/// One triangle of a deforming mesh at one time, in world space.
struct DeformedTriangle {
    std::array<Vec3f, 3> corners;
    /// Of unit length, or zero where the mesh has none.
    std::array<Vec3f, 3> normals;
    std::array<Vec3f, 3> tangents;
    bool mirrored = false;
};

/// A deforming mesh over one shutter, in world space. A ray poses only the leaves that it reaches, at its own time.
class DeformingShape {
public:
    struct Slice {
        TimeSlice pose;
        SweptTree tree;
        /// Turns the time since its first into a share of the slice.
        float share_per_time = 0;
    };

    DeformingShape() = default;
    DeformingShape(Deformer deformer, TimeSpan shutter, std::size_t most_slices);

    [[nodiscard]] std::uint32_t instance() const { return deformer_.instance; }
    [[nodiscard]] const SkinTree& tree() const { return *deformer_.tree; }
    [[nodiscard]] bool is_still() const;

    SMEAR_INLINE const Slice& slice_at(float time) const {
        std::size_t index = 0;
        for (const Float8& starts : later_starts_)
            index += static_cast<std::size_t>(std::popcount(lanes_of(starts <= time)));
        return slices_[index];
    }
    SMEAR_INLINE PosedVertices pose(const SkinBlock& block, float time) const {
        return block.pose(
            [&](std::uint32_t i) __attribute__((always_inline)) { return joints_[i].at(time); },
            [&](std::uint32_t i) __attribute__((always_inline)) { return weights_[i].at(time)[0][0]; });
    }
    /// Its corners are the very floats that rays meet.
    [[nodiscard]] DeformedTriangle triangle(std::uint32_t number, float time) const;

    /// Holds the mesh at every time from `start` to `end`.
    [[nodiscard]] Box3f bounds(float start, float end) const;

    struct TriangleBounds {
        Box3f box;
        /// About the most that it has, and above 0 if it may have any.
        float area = 0;
    };
    [[nodiscard]] TriangleBounds bounds(std::uint32_t triangle, float start, float end) const;

private:
    [[nodiscard]] std::span<const Slice> slices_between(float start, float end) const {
        return {&slice_at(start), &slice_at(end) + 1};
    }
    /// Builds the tree anew if it suits that pose poorly. It changes no hit.
    void rebuild_if_loose(const TimeSlice& slice);

    Deformer deformer_;
    std::vector<ChordPath> joints_;
    std::vector<ChordPath> weights_;
    std::vector<Slice> slices_;
    /// The first times of all slices but the first, padded with infinity.
    std::vector<Float8> later_starts_;
};

}  // namespace smear
