// The only file that includes OpenVDB, whose headers are slow to compile.

#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>

#include <sstream>

#include "grid_readers/readers.hpp"

namespace smear {
namespace {

Vec3i from_coord(const openvdb::Coord& coord) { return {coord.x(), coord.y(), coord.z()}; }

template <class Grid>
void copy_voxels(const openvdb::GridBase& base, int channels, RawGrid& raw) {
    if (!base.isType<Grid>()) return;
    const auto& grid = static_cast<const Grid&>(base);
    raw.channels = channels;
    for (auto leaf = grid.tree().cbeginLeaf(); leaf; ++leaf) {
        raw.add_block(from_coord(leaf->origin()), cell_side, false);
        for (openvdb::Index i = 0; i < cell_voxels; ++i)
            raw.add_value(leaf->isValueOn(i) ? leaf->getValue(i) : openvdb::zeroVal<typename Grid::ValueType>());
    }
    auto tile = grid.tree().cbeginValueOn();
    for (tile.setMaxDepth(tile.getLeafDepth() - 1); tile; ++tile) {
        raw.add_block(from_coord(tile.getCoord()), tile.getBoundingBox().dim().x(), true);
        raw.add_value(*tile);
    }
}

void copy_grid(const openvdb::GridBase& grid, RawGrid& raw) {
    if (!grid.transform().isLinear())
        throw std::runtime_error("the grid \"" + raw.name + "\" is shaped like a frustum; resample it to a box");
    // It multiplies row vectors.
    const openvdb::Mat4d map = grid.transform().baseMap()->getAffineMap()->getMat4();
    const auto row = [&](int i) { return Vec3d{map(i, 0), map(i, 1), map(i, 2)}; };
    raw.own_from_index = {{row(0), row(1), row(2)}, row(3)};
    raw.is_level_set = grid.getGridClass() == openvdb::GRID_LEVEL_SET;
    if (const openvdb::CoordBBox box = grid.evalActiveVoxelBoundingBox(); !box.empty())
        raw.used = {from_coord(box.min()).as<double>(), from_coord(box.max()).as<double>()};
    copy_voxels<openvdb::FloatGrid>(grid, 1, raw);
    copy_voxels<openvdb::DoubleGrid>(grid, 1, raw);
    copy_voxels<openvdb::Vec3SGrid>(grid, 3, raw);
}

}  // namespace

void read_openvdb(std::string bytes, std::span<const std::string> wanted, std::vector<RawGrid>& grids) {
    openvdb::initialize();
    std::istringstream input(std::move(bytes));
    // OpenVDB would read on past the end.
    input.exceptions(std::ios::failbit | std::ios::badbit);
    openvdb::GridPtrVecPtr all;
    try {
        all = openvdb::io::Stream(input, false).getGrids();
    } catch (const std::ios::failure&) {
        throw std::runtime_error(grid_is_cut_off);
    } catch (const openvdb::Exception& error) {
        throw std::runtime_error(std::string(grid_is_cut_off) + " (" + error.what() + ")");
    }
    for (const openvdb::GridBase::Ptr& grid : *all) {
        grids.push_back({grid->getName()});
        if (std::ranges::count(wanted, grid->getName()) > 0) copy_grid(*grid, grids.back());
    }
}

}  // namespace smear
