#include "accel/deforming_shape.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "accel/hull.hpp"
#include "base/cancel.hpp"

namespace smear {
namespace {

/// A tree whose boxes have grown by this factor, beside its triangles, costs the rays more than a new one would.
constexpr float most_loosening = 2.5F;

std::vector<ChordPath> fit_all(const std::vector<std::unique_ptr<Signal>>& signals, TimeSpan shutter) {
    std::vector<ChordPath> paths(signals.size());
    tbb::parallel_for(std::size_t{0}, paths.size(), [&](std::size_t i) {
        throw_if_cancelled();
        paths[i] = ChordPath(*signals[i], shutter);
    });
    return paths;
}

}  // namespace

DeformingShape::DeformingShape(Deformer deformer, TimeSpan shutter, std::size_t most_slices)
    : deformer_(std::move(deformer)),
      joints_(fit_all(deformer_.joints, shutter)),
      weights_(fit_all(deformer_.weights, shutter)) {
    std::vector<TimeSlice> poses = slice_shutter(tree(), joints_, weights_, most_slices);
    rebuild_if_loose(poses[poses.size() / 2]);
    slices_.resize(poses.size());
    tbb::parallel_for(std::size_t{0}, poses.size(), [&](std::size_t i) {
        throw_if_cancelled();
        const float length = poses[i].last - poses[i].first;
        slices_[i].tree = SweptTree(tree(), poses[i]);
        slices_[i].pose = std::move(poses[i]);
        slices_[i].share_per_time = length >= std::numeric_limits<float>::min() ? 1 / length : 0;
    });
    later_starts_.resize((slices_.size() - 1) / lane_count + 1, infinity_f);
    for (std::size_t i = 0; i + 1 < slices_.size(); ++i)
        later_starts_[i / lane_count].set(static_cast<int>(i % lane_count), slices_[i + 1].pose.first);
}

void DeformingShape::rebuild_if_loose(const TimeSlice& slice) {
    if (!(looseness_at_start(tree(), slice) > most_loosening * tree().looseness())) return;
    const Mesh& mesh = *tree().mesh();
    std::vector<Vec3f> positions(mesh.positions.size());
    for (const std::uint32_t line : tree().blocks()) {
        const SkinBlock& block = tree().block_at(line);
        const auto [a, b, c] = block.triangles(slice.vertices(block, 0));
        if (any(~(max_of(abs_each(a) + abs_each(b) + abs_each(c)) < farthest_traced))) return;
        for (int lane = 0; lane < lane_count; ++lane) {
            const Corners& corners = mesh.triangles[block.primitives[lane]];
            positions[corners[0]] = lane_of(a, lane);
            positions[corners[1]] = lane_of(b, lane);
            positions[corners[2]] = lane_of(c, lane);
        }
    }
    deformer_.tree = std::make_shared<const SkinTree>(tree().mesh(), tree().has_skin(), positions);
}

bool DeformingShape::is_still() const {
    return std::ranges::all_of(joints_, &ChordPath::is_still) && std::ranges::all_of(weights_, &ChordPath::is_still);
}

DeformedTriangle DeformingShape::triangle(std::uint32_t number, float time) const {
    const auto [block, lane] = tree().find(number);
    const PosedVertices posed = pose(block, time);
    const std::array<int, 3> lanes = block.lanes_of_triangle(lane);
    const auto& [x, y, z] = posed.axes;
    const Basis8 cofactors{cross(y, z), cross(z, x), cross(x, y)};
    const Float8 volume = dot(x, cofactors.tangent);
    DeformedTriangle triangle{.mirrored = volume[lanes[0]] < 0};
    for (int k = 0; k < 3; ++k) triangle.corners[k] = lane_of(posed.positions, lanes[k]);

    const Mesh& mesh = *tree().mesh();
    const bool has_normals = !mesh.normal_corners.empty() && mesh.normal_corners[number][0] != no_index;
    for (int k = 0; k < 3; ++k) {
        if (has_normals) triangle.normals[k] = mesh.normals[mesh.normal_corners[number][k]];
        if (!mesh.tangents.empty()) triangle.tangents[k] = mesh.tangents[mesh.triangles[number][k]].direction;
    }
    for (std::size_t i = 0; i < weights_.size(); ++i) {
        const MorphTarget& morph = mesh.morphs[i];
        const float weight = morph.normals.empty() && morph.tangents.empty() ? 0 : weights_[i].at(time)[0][0];
        for (int k = 0; weight != 0 && k < 3; ++k) {
            if (has_normals && !morph.normals.empty())
                triangle.normals[k] += morph.normals[mesh.normal_corners[number][k]] * weight;
            if (!morph.tangents.empty()) triangle.tangents[k] += morph.tangents[mesh.triangles[number][k]] * weight;
        }
    }
    // Two corners share a lane only in a triangle that has no area.
    const auto is_corner = [&](int k) { return equal(lane_numbers(), static_cast<std::uint32_t>(lanes[k])); };
    const auto carry = [&](const Basis8& map, Float8 sign, std::array<Vec3f, 3>& vectors)
        __attribute__((always_inline)) {
        const Vec3x8 own =
            select(is_corner(0), spread(vectors[0]), select(is_corner(1), spread(vectors[1]), spread(vectors[2])));
        const Vec3x8 unit = safe_normalize(map.to_world(own) * sign);
        const Vec3x8 kept = select(is_finite(unit.x + unit.y + unit.z), unit, Vec3x8::all(0.0F));
        for (int k = 0; k < 3; ++k) vectors[k] = lane_of(kept, lanes[k]);
    };
    if (has_normals) carry(cofactors, flip_sign(1.0F, volume), triangle.normals);
    if (!mesh.tangents.empty()) carry(posed.axes, 1.0F, triangle.tangents);
    return triangle;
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
        const Float8 pad = slice.pose.strays(block);
        for (const int side : {0, 1}) {
            const Vec3x8 vertices = slice.pose.vertices(block, side);
            std::array<Vec3f, 3> corners;
            for (int k = 0; k < 3; ++k) {
                corners[k] = lane_of(vertices, lanes[k]);
                bounds.box.grow(Box3f{corners[k], corners[k]}.padded(pad[lanes[k]]));
            }
            bounds.area = max(bounds.area, length(cross(corners[1] - corners[0], corners[2] - corners[0])) / 2);
        }
    }
    // It may open out between two times at which it is a line.
    constexpr float least_share_of_box = 1e-4F;
    bounds.area = max(bounds.area, least_share_of_box * bounds.box.half_area());
    return bounds;
}

}  // namespace smear
