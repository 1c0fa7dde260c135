// The only file that includes OpenVDB, whose headers are slow to compile.

#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>
#include <tbb/global_control.h>

#include <sstream>

#include "grid_readers/allocation.hpp"
#include "grid_readers/readers.hpp"

namespace smear {
namespace {

Vec3i from_coord(const openvdb::Coord& coord) { return {coord.x(), coord.y(), coord.z()}; }

template <class Grid>
void copy_voxels(const openvdb::GridBase& base, int channels, RawGrid& raw) {
    if (!base.isType<Grid>()) return;
    const auto& grid = static_cast<const Grid&>(base);
    raw.channels = channels;
    raw.set_background(grid.background());
    for (auto leaf = grid.tree().cbeginLeaf(); leaf; ++leaf) {
        raw.add_block(from_coord(leaf->origin()), cell_side, false);
        for (openvdb::Index i = 0; i < cell_voxels; ++i)
            raw.add_value(leaf->isValueOn(i) ? leaf->getValue(i) : grid.background());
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
    copy_voxels<openvdb::Vec3DGrid>(grid, 3, raw);
}

openvdb::GridPtrVecPtr parse_grids(std::string bytes) {
    std::uint32_t version = 0;
    if (constexpr std::size_t version_at = 8; bytes.size() > version_at)
        bytes.copy(reinterpret_cast<char*>(&version), sizeof version, version_at);
    // OpenVDB takes its memory in nodes, and in chunks and names that the file holds.
    constexpr std::size_t above_any_node = 16 << 20;
    set_largest_allocation(above_any_node + 2 * bytes.size());
    std::istringstream input(std::move(bytes));
    // OpenVDB would read on past the end.
    input.exceptions(std::ios::failbit | std::ios::badbit);
    std::string cause = grid_is_cut_off;
    try {
        openvdb::GridPtrVecPtr grids = openvdb::io::Stream(input, false).getGrids();
        set_largest_allocation(SIZE_MAX);
        return grids;
    } catch (const openvdb::Exception& error) {
        // It may quote any bytes of the file.
        constexpr std::size_t longest_quote = 200;
        std::string quote = std::string(error.what()).substr(0, longest_quote);
        std::erase_if(quote, [](char letter) { return letter < ' ' || letter > '~'; });
        cause += " (" + quote + ")";
    } catch (const std::exception&) {
        // The stream has ended, or a size cannot be right.
    }
    if (version > openvdb::OPENVDB_FILE_VERSION)
        cause += ". Its format, " + std::to_string(version) + ", is also newer than this smear's OpenVDB knows";
    throw std::runtime_error(cause);
}

}  // namespace

std::vector<RawGrid> read_format(std::string file, std::span<const std::string> wanted) {
    // OpenVDB would start threads to free a tree, beyond those that the user allows.
    const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    openvdb::initialize();
    const openvdb::GridPtrVecPtr all = parse_grids(std::move(file));
    std::vector<RawGrid> grids;
    for (const openvdb::GridBase::Ptr& grid : *all) {
        grids.push_back({grid->getName()});
        if (std::ranges::count(wanted, grid->getName()) > 0) copy_grid(*grid, grids.back());
    }
    return grids;
}

}  // namespace smear
