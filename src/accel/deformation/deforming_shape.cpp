#include "accel/deformation/deforming_shape.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "accel/box_hull.hpp"
#include "accel/deformation/posed_corners.hpp"
#include "base/cancel.hpp"

namespace smear {
namespace {

/// Once refitting raises `SkinBvh::normalized_sah_cost` by this factor, the slower traversal costs more than a rebuild.
constexpr float most_loosening = 2.5F;

std::vector<ChordPath> fit_all(const std::vector<std::unique_ptr<Signal>>& signals, TimeSpan shutter) {
    std::vector<ChordPath> paths(signals.size());
    tbb::parallel_for(std::size_t{0}, paths.size(), [&](std::size_t i) {
        throw_if_cancelled();
        paths[i] = ChordPath(*signals[i], shutter);
    });
    return paths;
}

bool joint_mirrors(const ChordPath& joint) {
    return std::ranges::any_of(std::array{0.0F, 0.5F, 1.0F}, [&](float time) {
        const Scalars16 m(joint.values_at(time));
        const auto axis = [&](int first) { return Vec3f{m[first], m[first + 1], m[first + 2]}.as<double>(); };
        return dot(axis(0), cross(axis(3), axis(6))) < 0;
    });
}

}  // namespace

DeformingShape::DeformingShape(Deformer deformer, TimeSpan shutter, std::size_t most_slices)
    : deformer_(std::move(deformer)),
      joints_(fit_all(deformer_.joints, shutter)),
      weights_(fit_all(deformer_.weights, shutter)),
      morphs_directions_(std::ranges::any_of(
          tree().mesh()->morphs,
          [](const MorphTarget& morph) { return !morph.normals.empty() || !morph.tangents.empty(); })),
      may_mirror_(std::ranges::any_of(joints_, joint_mirrors)) {
    std::vector<TimeSlice> poses = slice_shutter(tree(), joints_, weights_, most_slices);
    rebuild_if_loose(poses[poses.size() / 2]);
    slices_.resize(poses.size());
    tbb::parallel_for(std::size_t{0}, poses.size(), [&](std::size_t i) {
        throw_if_cancelled();
        slices_[i].times = {poses[i].first, poses[i].last};
        slices_[i].tree = MotionBvh(tree(), poses[i]);
        slices_[i].pose = std::move(poses[i]);
    });
    later_starts_.resize((slices_.size() - 1) / lane_count + 1, infinity_f);
    for (std::size_t i = 0; i + 1 < slices_.size(); ++i)
        later_starts_[i / lane_count].set(static_cast<int>(i % lane_count), slices_[i + 1].pose.first);
}

void DeformingShape::rebuild_if_loose(const TimeSlice& slice) {
    if (!(sah_cost_at_start(tree(), slice) > most_loosening * tree().normalized_sah_cost())) return;
    const Mesh& mesh = *tree().mesh();
    std::vector<Vec3f> positions(mesh.positions.size());
    for (const std::uint32_t line : tree().blocks()) {
        const SkinBlock& block = tree().block_at(line);
        const Vec3x16 vertices = slice.vertices(block, 0);
        for (int triangle = 0; triangle < static_cast<int>(block.triangle_count); ++triangle) {
            for (int k = 0; k < 3; ++k) {
                const Vec3f position = lane_of(vertices, block.lanes_of_triangle(triangle)[k]);
                if (!is_finite(position) || 3 * max_of(abs_each(position)) >= farthest_traced) return;
                positions[mesh.triangles[block.primitives[triangle]][k]] = position;
            }
        }
    }
    deformer_.tree = std::make_shared<const SkinBvh>(tree().mesh(), tree().has_skin(), positions);
}

bool DeformingShape::is_still() const {
    return std::ranges::all_of(joints_, &ChordPath::is_still) && std::ranges::all_of(weights_, &ChordPath::is_still);
}

CornerDirections DeformingShape::directions(std::uint32_t triangle, float time) const {
    const Mesh& mesh = *tree().mesh();
    const bool has_normals = !mesh.normal_corners.empty() && mesh.normal_corners[triangle][0] != no_index;
    const Corners& tangent_corners = mesh.tangent_corners_of(triangle);
    CornerDirections found;
    for (int k = 0; k < 3; ++k) {
        if (has_normals) found.normals[k] = mesh.normals[mesh.normal_corners[triangle][k]];
        if (!mesh.tangents.empty()) found.tangents[k] = mesh.tangents[tangent_corners[k]].direction;
    }
    for (std::size_t i = 0; i < weights_.size(); ++i) {
        const MorphTarget& morph = mesh.morphs[i];
        const float weight = morph.normals.empty() && morph.tangents.empty() ? 0 : weights_[i].at(time)[0][0];
        for (int k = 0; weight != 0 && k < 3; ++k) {
            if (has_normals && !morph.normals.empty())
                found.normals[k] += morph.normals[mesh.normal_corners[triangle][k]] * weight;
            if (!morph.tangents.empty()) found.tangents[k] += morph.tangents[tangent_corners[k]] * weight;
        }
    }
    return found;
}

DeformedTriangle DeformingShape::triangle(std::uint32_t number, float time) const {
    std::array<VertexPose, 3> poses;
    pose_corners(number, time, poses.data());
    const PosedCorners posed([&](int i) { return &poses[i % 3]; });
    return {{lane_of(posed.position(), 0), lane_of(posed.position(), 1), lane_of(posed.position(), 2)},
            (lanes_of(posed.mirrored()) & 1) != 0};
}

Box3f DeformingShape::bounds(float start, float end) const {
    Box3f box;
    for (const Slice& slice : slices_between(start, end)) box.grow(slice.tree.bounds());
    return box;
}

DeformingShape::TriangleBounds DeformingShape::bounds(std::uint32_t triangle, float start, float end) const {
    const auto [block, lane] = tree().find(triangle);
    const std::array<int, 3> lanes = block.lanes_of_triangle(lane);
    TriangleBounds bounds;
    for (const Slice& slice : slices_between(start, end)) {
        if (slice.tree.root() == no_ref) continue;
        const Rows16 pads = slice.pose.strays(block);
        for (const int side : {0, 1}) {
            const Vec3x16 vertices = slice.pose.vertices(block, side);
            std::array<Vec3f, 3> corners;
            for (int k = 0; k < 3; ++k) {
                corners[k] = lane_of(vertices, lanes[k]);
                bounds.box.grow(
                    Box3f{corners[k], corners[k]}.padded(pads[lanes[k] / lane_count][lanes[k] % lane_count]));
            }
            bounds.area = max(bounds.area, length(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2);
        }
    }
    // A triangle that is degenerate at both ends of a slice may have area in between.
    constexpr float least_share_of_box = 1e-4F;
    bounds.area = max(bounds.area, least_share_of_box * bounds.box.half_area());
    return bounds;
}

}  // namespace smear
