#pragma once

#include <functional>

#include "base/process.hpp"
#include "media/grid_sequence.hpp"

namespace smear {

/// Whether this build reads files of grids. Tests that need one skip without.
inline bool reads_grids() { return find_helper_program("smear-read-vdb").has_value(); }

/// A grid of `cells` cells along each axis from voxel 0, whose voxels are `voxel` wide and have these values.
template <class ValueAt>
RawGrid grid_of(int cells, double voxel, ValueAt value_at) {
    RawGrid grid{.channels = std::is_arithmetic_v<decltype(value_at(Vec3i{}))> ? 1 : 3,
                 .own_from_index = Affine::of({{}, {}, Vec3d::all(voxel)}),
                 .used = {{}, Vec3d::all(cells * cell_side - 1)}};
    const auto place = [](int number, int side) {
        return Vec3i{number / side / side, number / side % side, number % side};
    };
    for (int cell = 0; cell < cells * cells * cells; ++cell) {
        grid.add_block(place(cell, cells) * cell_side, cell_side, false);
        for (int i = 0; i < cell_voxels; ++i) grid.add_value(value_at(grid.blocks.back().corner + place(i, cell_side)));
    }
    return grid;
}

/// Each of `densities` is a second after the one before, from time 0.
inline std::shared_ptr<const GridSequence> sequence_of(const std::vector<RawGrid>& densities,
                                                       const std::optional<RawGrid>& velocity = {}) {
    std::vector<double> times(densities.size());
    for (std::size_t i = 0; i < times.size(); ++i) times[i] = static_cast<double>(i);
    return std::make_shared<const GridSequence>(times, infinity,
                                                [=](std::size_t i) { return DensityGrid(densities[i], velocity, 1); });
}

}  // namespace smear
