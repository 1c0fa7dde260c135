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
    static constexpr std::uint32_t axis_bits = 3, no_axis = 7;

    struct Split {
        float place;
        /// Its axis, below the index of its first child. A leaf has `no_axis`, below the index of its cell.
        std::uint32_t link;
    };

    void split(std::size_t node, std::span<OrientedPoint> points, const Box3f& region, std::size_t least_in_cell,
               int depth);

    std::vector<Split> nodes_;
    std::vector<Cell> cells_;
};

// The lanes descend in turns, so that their loads overlap.
inline Uint8 PointTree::cell_of(const Vec3x8& position, const Vec3x8& normal, Mask8 active) const {
    alignas(Float8) std::array<std::array<float, lane_count>, no_axis + 1> coordinates;
    for (int axis = 0; axis < 3; ++axis) {
        position[axis].store(&coordinates[axis]);
        normal[axis].store(&coordinates[3 + axis]);
    }
    Float8(0.0F).store(&coordinates[no_axis]);
    const Split* const nodes = nodes_.data();
    std::array<std::uint32_t, lane_count> at{};
    for (std::uint32_t ends = any(active) ? 0 : no_axis; ends != no_axis;) {
        ends = no_axis;
#pragma GCC unroll 8
        for (int lane = 0; lane < lane_count; ++lane) {
            const auto [place, link] = nodes[at[lane]];
            const std::uint32_t axis = link & no_axis,
                                child = (link >> axis_bits) + (coordinates[axis][lane] < place ? 0 : 1);
            at[lane] += (child - at[lane]) & -static_cast<std::uint32_t>(axis != no_axis);
            ends = min(ends, axis);
        }
    }
    return (gather_words<sizeof(Split)>(&nodes->link, Uint8::load(&at)) >> axis_bits) & bits_of(active);
}

}  // namespace smear
