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

/// A grid as a file holds it. A voxel's value lies at its whole coordinates, and is the background outside all
/// blocks. Where blocks overlap, the last counts.
struct RawGrid {
    /// A cube of whole cells.
    struct Block {
        Vec3i corner;
        int side = cell_side;
        /// It has one value. Any other is one cell, with a value for each voxel: z counts fastest, and x slowest.
        bool is_even = false;
        /// Where those start in `values`.
        std::size_t first = 0;
    };

    std::string name;
    /// The numbers in each value: 1 or 3. It is 0 for a kind of grid that was not read.
    int channels = 0;
    bool is_level_set = false;
    /// To the space of the file.
    Affine own_from_index;
    /// Of the coordinates of the voxels in use.
    Box3d used;
    /// A number for each channel.
    Vec3f background;
    std::vector<Block> blocks;
    std::vector<float> values;

    void add_block(const Vec3i& corner, int side, bool is_even) {
        blocks.push_back({corner, side, is_even, values.size()});
    }

    /// For a float, or a library's vector of three.
    template <class Value>
    void add_value(const Value& value) {
        if constexpr (std::is_arithmetic_v<Value>) {
            values.push_back(static_cast<float>(value));
        } else {
            for (int i = 0; i < 3; ++i) values.push_back(static_cast<float>(value[i]));
        }
    }

    /// Likewise.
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
