#include "accel/box_hull.hpp"

namespace smear {
namespace {

void collect_boxes(const Bvh& tree, Ref ref, const Box3f& box, int depth, std::vector<Box3f>& boxes) {
    if (ref == no_ref) return;
    if (depth == 0 || kind_of(ref) != RefKind::node) return boxes.push_back(box);
    const Node& node = tree.node(ref);
    for (int i = 0; i < node_width; ++i) collect_boxes(tree, node.children[i], node.box(i), depth - 1, boxes);
}

std::vector<Box3f> boxes_at_depth(const Bvh& tree, int depth) {
    std::vector<Box3f> boxes;
    collect_boxes(tree, tree.root(), tree.bounds(), depth, boxes);
    return boxes;
}

}  // namespace

BoxHull::BoxHull(const Bvh& tree, int depth) : BoxHull(boxes_at_depth(tree, depth)) {}

BoxHull::BoxHull(std::span<const Box3f> boxes) : radius_(0) {
    boxes_.resize((boxes.size() + lane_count - 1) / lane_count);
    for (std::size_t i = 0; i < boxes_.size() * lane_count; ++i) {
        const Box3f& box = boxes[min(i, boxes.size() - 1)];
        set_lane(boxes_[i / lane_count].center, static_cast<int>(i % lane_count), box.center());
        set_lane(boxes_[i / lane_count].half_size, static_cast<int>(i % lane_count), box.size() * 0.5F);
        radius_ = max(radius_, length(max_each(abs_each(box.low), abs_each(box.high))));
    }
}

Box3f BoxHull::bounds(const Placement16& placement) const {
    const Transform1 pose = transform_of(placement);
    const Vec3f x = pose.axes.tangent * pose.scale.x, y = pose.axes.bitangent * pose.scale.y,
                z = pose.axes.normal * pose.scale.z;
    const float size = radius_ * max_of(abs_each(pose.scale));
    if (!(size + max_of(abs_each(pose.translation)) < farthest_traced)) return {};

    Box3f box;
    if (boxes_.empty()) {
        const Vec3f squares = x * x + y * y + z * z;
        box.high = {sqrt(squares.x), sqrt(squares.y), sqrt(squares.z)};
        box.low = -box.high;
    } else {
        const Basis8 axes{broadcast(x), broadcast(y), broadcast(z)},
            reach{broadcast(abs_each(x)), broadcast(abs_each(y)), broadcast(abs_each(z))};
        Vec3x8 low = Vec3x8::all(infinity_f), negated_high = low;
        for (const Boxes& eight : boxes_) {
            const Vec3x8 center = axes.to_world(eight.center), half_size = reach.to_world(eight.half_size);
            low = min_each(low, center - half_size);
            negated_high = min_each(negated_high, -center - half_size);
        }
        const auto least = [](const Vec3x8& v) {
            return Vec3f{reduce_min(v.x)[0], reduce_min(v.y)[0], reduce_min(v.z)[0]};
        };
        box = {least(low), -least(negated_high)};
    }
    return Box3f{box.low + pose.translation, box.high + pose.translation}.padded(box_slack * size);
}

}  // namespace smear
