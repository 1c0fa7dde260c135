#pragma once

#include <span>
#include <vector>

#include "math/box.hpp"
#include "math/wide.hpp"

namespace smear {

struct OrientedPoint {
    Vec3f position;
    /// Of unit length, or zero for all points.
    Vec3f normal;
};

/// A k-d tree over positions and normals, which cuts all of space into cells that hold similar numbers of points.
class PointTree {
public:
    /// No cell is cut that has fewer than twice `least_in_cell` points.
    PointTree(std::vector<OrientedPoint> points, std::size_t least_in_cell);

    struct Cell {
        /// It may reach to infinity. Cells overlap only where they differ in their normals.
        Box3f region;
        /// The bounds of its points.
        Box3f bounds;
    };
    [[nodiscard]] std::span<const Cell> cells() const { return cells_; }

    /// The lanes that are not `active` get any cell.
    [[nodiscard]] Uint8 cell_of(const Vec3x8& position, const Vec3x8& normal, Mask8 active) const;

private:
    static constexpr std::uint32_t is_cell = 1U << 31;

    /// Three levels of the tree, whose seven planes are tested at once. They are in lanes 1 to 7, as in a binary heap.
    struct Node {
        Float8 places = 0.0F;
        /// 0 to 2 are those of the position, and 3 to 5 those of the normal.
        Uint8 axes = 0U;
        /// Each is the index of a node, or that of a cell with `is_cell`.
        std::array<std::uint32_t, lane_count> children{};
    };

    /// A place in a node's heap. Those from 8 on are its children.
    struct Slot {
        std::size_t node;
        unsigned number;
    };

    /// For each set of a node's planes that a point is below, the child that it goes to.
    static constexpr std::array<std::uint8_t, all_lanes + 1> child_for = [] {
        std::array<std::uint8_t, all_lanes + 1> children{};
        for (unsigned below = 0; below < children.size(); ++below) {
            unsigned number = 1;
            while (number < lane_count) number = 2 * number + (~below >> number & 1);
            children[below] = static_cast<std::uint8_t>(number - lane_count);
        }
        return children;
    }();

    void link(Slot slot, std::uint32_t child);
    void split(Slot slot, std::span<OrientedPoint> points, const Box3f& region, std::size_t least_in_cell, int depth);

    std::vector<Node> nodes_;
    std::vector<Cell> cells_;
};

// The lanes descend in turns, so that their loads overlap.
inline Uint8 PointTree::cell_of(const Vec3x8& position, const Vec3x8& normal, Mask8 active) const {
    const std::array<Float8, lane_count> points =
        transpose({position.x, position.y, position.z, normal.x, normal.y, normal.z, 0.0F, 0.0F});
    std::array<std::uint32_t, lane_count> at{};
    for (unsigned descending = lanes_of(active); descending != 0;) {
        unsigned arrived = 0;
#pragma GCC unroll 8
        for (int lane = 0; lane < lane_count; ++lane) {
            // A lane that has arrived looks at the root, and stays where it is. That takes no branch.
            const std::uint32_t moves = (at[lane] >> 31) - 1;
            const Node& node = nodes_[at[lane] & moves];
            const std::uint32_t child =
                node.children[child_for[lanes_of(permute(points[lane], node.axes) < node.places)]];
            at[lane] ^= (at[lane] ^ child) & moves;
            arrived |= at[lane] >> 31 << lane;
        }
        descending &= ~arrived;
    }
    return gather_words<sizeof(std::uint32_t)>(at.data(), lane_numbers()) & ~is_cell & bits_of(active);
}

}  // namespace smear
