#include "formats/dense_grids.hpp"

#include "base/cancel.hpp"
#include "formats/npz.hpp"

namespace smear {
namespace {

constexpr std::size_t longest_side = 4096;

Box3d read_bounds(const NpzArrays& arrays) {
    const auto found = arrays.find("bounds");
    if (found == arrays.end()) return {Vec3d::all(-1), Vec3d::all(1)};
    if (found->second.shape() != std::vector<std::size_t>{2, 3}) found->second.fail_shape("(2, 3)");
    const std::vector<double> numbers = found->second.read<double>();
    const Box3d box{{numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5]}};
    if (!(min_of(box.size()) > 0)) found->second.fail("its second corner must be above its first on every axis");
    return box;
}

void fill_grid(const NpzArray& array, const Box3d& bounds, RawGrid& grid) {
    const std::vector<std::size_t>& shape = array.shape();
    if (shape.size() != 3 && (shape.size() != 4 || shape[3] != 3)) array.fail_shape("(x, y, z) or (x, y, z, 3)");
    if (array.size() == 0 || std::ranges::max(shape) > longest_side)
        array.fail("must have from 1 to " + std::to_string(longest_side) + " voxels along each side");
    const Vec3i size = Vec3<std::size_t>{shape[0], shape[1], shape[2]}.as<int>();
    const Vec3d voxel = bounds.size() / size.as<double>();
    grid.channels = shape.size() == 3 ? 1 : 3;
    grid.own_from_index = Affine::of({bounds.low + voxel / 2.0, {}, voxel});

    const std::vector<float> numbers = array.read<float>();
    const Vec3i cells = (size + Vec3i::all(cell_side - 1)) / cell_side;
    for (int cell = 0; cell < cells.x * cells.y * cells.z; ++cell) {
        throw_if_cancelled();
        const Vec3i corner = Vec3i{cell / cells.z / cells.y, cell / cells.z % cells.y, cell % cells.z} * cell_side;
        grid.add_block(corner, cell_side, false);
        bool is_empty = true;
        for (int i = 0; i < cell_voxels; ++i) {
            const Vec3i at = corner + Vec3i{i / cell_side / cell_side, i / cell_side % cell_side, i % cell_side};
            const std::size_t first =
                ((static_cast<std::size_t>(at.x) * size.y + at.y) * size.z + at.z) * grid.channels;
            for (int channel = 0; channel < grid.channels; ++channel) {
                if (grid.values.emplace_back(min_of(size - at) > 0 ? numbers[first + channel] : 0) == 0) continue;
                is_empty = false;
                grid.used.grow(at.as<double>());
            }
        }
        if (!is_empty) continue;
        grid.values.resize(grid.blocks.back().first);
        grid.blocks.pop_back();
    }
}

}  // namespace

std::vector<RawGrid> read_dense_grids(const std::filesystem::path& file, std::span<const std::string> wanted) {
    const NpzArrays arrays = open_npz(file);
    const Box3d bounds = read_bounds(arrays);
    std::vector<RawGrid> grids;
    for (const auto& [name, array] : arrays) {
        if (name == "bounds") continue;
        RawGrid& grid = grids.emplace_back(RawGrid{.name = name});
        if (std::ranges::count(wanted, name) > 0) fill_grid(array, bounds, grid);
    }
    return grids;
}

}  // namespace smear
