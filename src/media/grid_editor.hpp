#pragma once

#include "media/cells.hpp"

namespace smear {

/// Calls `visit` with each integer point in [0, `side`)^3, in the order of a cell's values.
template <class Visit>
void for_each_in_cube(int side, Visit visit) {
    for (int x = 0; x < side; ++x) {
        for (int y = 0; y < side; ++y) {
            for (int z = 0; z < side; ++z) visit(Vec3i{x, y, z});
        }
    }
}

inline constexpr std::uint32_t no_block = ~0U;

/// The bounds of the grid's blocks, in cells. They include the cell before each block, which interpolates toward the
/// block's first voxels.
Box3d cells_reached(const RawGrid& raw);

/// The index of the block that covers each cell of `box`, or `no_block`. `box` must contain `cells_reached`.
Cells<std::uint32_t> block_of_each_cell(const RawGrid& raw, const Box3d& box);

/// Reads and writes single voxels of a grid of three channels, which must outlive it.
class GridEditor {
public:
    /// All accessed voxels must lie in `cells`, which must contain `cells_reached`.
    GridEditor(RawGrid& grid, const Box3d& cells) : grid_(grid), blocks_(block_of_each_cell(grid, cells)) {}

    [[nodiscard]] const Cells<std::uint32_t>& blocks() const { return blocks_; }

    [[nodiscard]] Vec3f at(const Vec3i& voxel) const {
        const auto [cell, within] = place_of(voxel);
        if (blocks_.items[cell] == no_block) return grid_.background;
        const RawGrid::Block& block = grid_.blocks[blocks_.items[cell]];
        const float* value = &grid_.values[block.first + (block.is_even ? 0 : 3 * within)];
        return {value[0], value[1], value[2]};
    }

    void set(const Vec3i& voxel, const Vec3f& value);

private:
    /// The index of the voxel's cell, and the voxel's index within that cell.
    [[nodiscard]] std::pair<std::size_t, std::size_t> place_of(const Vec3i& voxel) const {
        const Vec3i own = voxel - blocks_.first * cell_side, cell = own / cell_side, within = own - cell * cell_side;
        return {blocks_.index_of(cell), (within.x * cell_side + within.y) * cell_side + within.z};
    }

    RawGrid& grid_;
    Cells<std::uint32_t> blocks_;
};

}  // namespace smear
