#pragma once

#include <memory>
#include <vector>

#include "accel/deformation/motion_bvh.hpp"

namespace smear {

/// The skinning and morphing inputs of one mesh during one shutter.
struct Deformer {
    std::uint32_t instance = 0;
    std::shared_ptr<const SkinBvh> tree;
    /// The object-to-world skinning matrix of each of `tree->joints()`, which is 0 while the mesh is absent. Its sweep
    /// bounds the whole mesh.
    std::vector<std::unique_ptr<Signal>> joints;
    /// The weight of each morph target, as the signal's first value.
    std::vector<std::unique_ptr<Signal>> weights;
    /// The BVH's mesh comes from a mesh sequence, and replaces the instance's own normals and tangents.
    bool replaces_mesh = false;
};

struct CornerDirections {
    std::array<Vec3f, 3> normals;
    std::array<Vec3f, 3> tangents;
};

/// One triangle of a deforming mesh at one time, in world space.
struct DeformedTriangle {
    std::array<Vec3f, 3> corners;
    bool mirrored = false;
};

/// A skinned or morphed mesh over one shutter, in world space. Only the leaves that a ray reaches are posed, at that
/// ray's time.
class DeformingShape {
public:
    struct Slice {
        TimeSlice pose;
        MotionBvh tree;
        NodeTimes times;
    };

    DeformingShape() = default;
    DeformingShape(Deformer deformer, TimeSpan shutter, std::size_t most_slices);

    [[nodiscard]] std::uint32_t instance() const { return deformer_.instance; }
    [[nodiscard]] const SkinBvh& tree() const { return *deformer_.tree; }
    [[nodiscard]] bool is_still() const;
    /// Whether any joint mirrors the mesh at either end of the shutter or in its middle.
    [[nodiscard]] bool may_mirror() const { return may_mirror_; }

    SMEAR_INLINE const Slice& slice_at(float time) const {
        std::size_t index = 0;
        for (const Float8& starts : later_starts_)
            index += static_cast<std::size_t>(std::popcount(lanes_of(starts <= time)));
        return slices_[index];
    }
    [[nodiscard]] const ChordPath* joints() const { return joints_.data(); }
    SMEAR_INLINE Vec3x16 morphed(const SkinBlock& block, float time) const {
        return block.morphed(WeightsAt{weights_.data(), time});
    }
    /// Writes `poses[0]` to `poses[2]`, one for each corner of the triangle.
    SMEAR_INLINE void pose_corners(std::uint32_t triangle, float time, VertexPose* poses) const {
        const auto [block, lane] = tree().find(triangle);
        block.pose_corners(lane, JointsAt{joints_.data(), time}, WeightsAt{weights_.data(), time}, poses);
    }
    /// Whether normals or tangents differ from the instance's before skinning, and their values then at a triangle's
    /// corners. They are zero where the mesh has none.
    [[nodiscard]] bool changes_directions() const { return morphs_directions_ || deformer_.replaces_mesh; }
    [[nodiscard]] CornerDirections directions(std::uint32_t triangle, float time) const;

    /// The corners are bit-identical to those that traversal intersects.
    [[nodiscard]] DeformedTriangle triangle(std::uint32_t number, float time) const;

    /// Bounds the mesh at every time from `start` to `end`.
    [[nodiscard]] Box3f bounds(float start, float end) const;

    struct TriangleBounds {
        Box3f box;
        /// An estimate of the triangle's largest area, which is above 0 if it may have any.
        float area = 0;
    };
    [[nodiscard]] TriangleBounds bounds(std::uint32_t triangle, float start, float end) const;

private:
    struct JointsAt {
        const ChordPath* paths;
        float time;
        SMEAR_INLINE Float16 operator()(std::uint32_t i) const { return paths[i].values_at(time); }
    };
    struct WeightsAt {
        const ChordPath* paths;
        float time;
        SMEAR_INLINE float operator()(std::uint32_t i) const { return paths[i].at(time)[0][0]; }
    };

    [[nodiscard]] std::span<const Slice> slices_between(float start, float end) const {
        return {&slice_at(start), &slice_at(end) + 1};
    }
    /// Rebuilds the topology if refitting to the slice's first pose would give a poor SAH cost. No hit changes.
    void rebuild_if_loose(const TimeSlice& slice);

    Deformer deformer_;
    std::vector<ChordPath> joints_;
    std::vector<ChordPath> weights_;
    bool morphs_directions_ = false;
    bool may_mirror_ = false;
    std::vector<Slice> slices_;
    /// The first times of all slices but the first, padded with infinity.
    std::vector<Float8> later_starts_;
};

}  // namespace smear
