#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "math/affine.hpp"
#include "math/box.hpp"

namespace smear {

using Vec3i = Vec3<int>;

/// The voxels along each side of a cell.
inline constexpr int cell_side = 8;
inline constexpr int cell_voxels = cell_side * cell_side * cell_side;

/// A sparse grid as read from a file. Voxel values lie at integer coordinates, and equal the background outside all
/// blocks. Where blocks overlap, the last wins.
struct RawGrid {
    /// A cube of whole cells.
    struct Block {
        Vec3i corner;
        int side = cell_side;
        /// Whether it is a constant tile, with one value. Any other block is one cell, with a value for each voxel: z
        /// varies fastest, and x slowest.
        bool is_even = false;
        /// The offset of its values in `values`.
        std::size_t first = 0;
    };

    std::string name;
    /// The components of each value: 1 or 3. It is 0 for a type of grid that was not read.
    int channels = 0;
    bool is_level_set = false;
    /// From index space to the space of the file.
    Affine own_from_index;
    /// The bounds of the active voxels, in index space.
    Box3d used;
    /// A number for each channel.
    Vec3f background;
    std::vector<Block> blocks;
    std::vector<float> values;

    void add_block(const Vec3i& corner, int side, bool is_even) {
        blocks.push_back({corner, side, is_even, values.size()});
    }

    /// `Value` is a scalar, or any indexable 3-vector.
    template <class Value>
    void add_value(const Value& value) {
        if constexpr (std::is_arithmetic_v<Value>) {
            values.push_back(static_cast<float>(value));
        } else {
            for (int i = 0; i < 3; ++i) values.push_back(static_cast<float>(value[i]));
        }
    }

    /// `Value` is as for `add_value`.
    template <class Value>
    void set_background(const Value& value) {
        if constexpr (std::is_arithmetic_v<Value>) {
            background.x = static_cast<float>(value);
        } else {
            for (int i = 0; i < 3; ++i) background[i] = static_cast<float>(value[i]);
        }
    }
};

}  // namespace smear
