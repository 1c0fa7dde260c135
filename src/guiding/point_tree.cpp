#include "guiding/point_tree.hpp"

#include <algorithm>

namespace smear {

PointTree::PointTree(std::vector<OrientedPoint> points, std::size_t least_in_cell) : nodes_(1) {
    split({0, 1}, points, {Vec3f::all(-infinity_f), Vec3f::all(infinity_f)}, least_in_cell, 0);
}

void PointTree::link(Slot slot, std::uint32_t child) {
    const unsigned count = lane_count / std::bit_floor(slot.number);
    std::fill_n(&nodes_[slot.node].children[slot.number * count - lane_count], count, child);
}

void PointTree::split(Slot slot, std::span<OrientedPoint> points, const Box3f& region, std::size_t least_in_cell,
                      int depth) {
    constexpr int deepest = 20;
    // Faces at a right angle are parted before anything else is.
    constexpr double normal_weight = 4;
    Box3f bounds;
    std::array<Vec3d, 2> means, variances;
    const double share = 1 / static_cast<double>(max<std::size_t>(points.size(), 1));
    for (const auto& [position, normal] : points) {
        bounds.grow(position);
        means[0] += position.as<double>() * share;
        means[1] += normal.as<double>() * share;
    }
    for (const auto& [position, normal] : points) {
        variances[0] += square(position.as<double>() - means[0]) * share;
        variances[1] += square(normal.as<double>() - means[1]) * share;
    }
    const int kind = max_of(variances[1]) * normal_weight > 1 ? 1 : 0;
    const Vec3d& spread = variances[kind];
    const int axis = spread.x == max_of(spread) ? 0 : spread.y == max_of(spread) ? 1 : 2;
    const auto place = static_cast<float>(means[kind][axis]);
    const auto is_below = [&](const OrientedPoint& point) {
        return (kind == 0 ? point.position : point.normal)[axis] < place;
    };
    const std::size_t below = points.size() < 2 * least_in_cell || depth == deepest
                                  ? 0
                                  : std::partition(points.begin(), points.end(), is_below) - points.begin();
    if (below == 0 || below == points.size()) {
        link(slot, static_cast<std::uint32_t>(cells_.size()) | is_cell);
        cells_.push_back({region, bounds});
        return;
    }
    if (slot.number >= lane_count) {
        link(slot, static_cast<std::uint32_t>(nodes_.size()));
        slot = {nodes_.size(), 1};
        nodes_.emplace_back();
    }
    nodes_[slot.node].places.set(static_cast<int>(slot.number), place);
    nodes_[slot.node].axes.set(static_cast<int>(slot.number), 3 * kind + axis);
    Box3f low = region, high = region;
    if (kind == 0) low.high[axis] = high.low[axis] = place;
    split({slot.node, 2 * slot.number}, points.first(below), low, least_in_cell, depth + 1);
    split({slot.node, 2 * slot.number + 1}, points.subspan(below), high, least_in_cell, depth + 1);
}

}  // namespace smear
