#include "media/grid_editor.hpp"

namespace smear {

Box3d cells_reached(const RawGrid& raw) {
    Box3d box;
    for (const RawGrid::Block& block : raw.blocks) {
        const Vec3d corner = block.corner.as<double>() / cell_side;
        box.grow({corner - Vec3d::all(1), corner + Vec3d::all(block.side) / cell_side});
    }
    return box.empty() ? Box3d{{}, {}} : box;
}

Cells<std::uint32_t> block_of_each_cell(const RawGrid& raw, const Box3d& box) {
    Cells<std::uint32_t> blocks(box.low.as<int>(), box.size().as<int>(), no_block);
    for (std::uint32_t number = 0; number < raw.blocks.size(); ++number) {
        const Vec3i corner = raw.blocks[number].corner / cell_side - blocks.first;
        for_each_in_cube(raw.blocks[number].side / cell_side,
                         [&](const Vec3i& step) { blocks.items[blocks.index_of(corner + step)] = number; });
    }
    return blocks;
}

void GridEditor::set(const Vec3i& voxel, const Vec3f& value) {
    const auto [cell, within] = place_of(voxel);
    std::uint32_t& number = blocks_.items[cell];
    if (number == no_block || grid_.blocks[number].is_even) {
        const Vec3f even = at(voxel);
        number = static_cast<std::uint32_t>(grid_.blocks.size());
        grid_.add_block((blocks_.first + blocks_.cell_of(cell)) * cell_side, cell_side, false);
        for (int i = 0; i < cell_voxels; ++i) grid_.add_value(even);
    }
    for (int axis = 0; axis < 3; ++axis) grid_.values[grid_.blocks[number].first + 3 * within + axis] = value[axis];
}

}  // namespace smear
