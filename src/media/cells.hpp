#pragma once

#include "media/raw_grid.hpp"

namespace smear {

/// A dense 3D array with one item per cell. Cell (0, 0, 0) spans voxels 0 to `cell_side` on every axis.
template <class Item>
struct Cells {
    Vec3i first;
    Vec3i size;
    std::vector<Item> items;

    Cells() = default;
    Cells(const Vec3i& first_cell, const Vec3i& counts, const Item& item)
        : first(first_cell), size(counts), items(static_cast<std::size_t>(size.x) * size.y * size.z, item) {}

    // The cell coordinates in these functions are relative to `first`.
    [[nodiscard]] bool has(const Vec3i& cell) const { return min_of(cell) >= 0 && min_of(size - cell) > 0; }
    [[nodiscard]] std::size_t index_of(const Vec3i& cell) const {
        return (static_cast<std::size_t>(cell.x) * size.y + cell.y) * size.z + cell.z;
    }
    [[nodiscard]] Vec3i cell_of(std::size_t index) const {
        return Vec3<std::size_t>{index / size.z / size.y, index / size.z % size.y, index % size.z}.as<int>();
    }
    [[nodiscard]] Item at(const Vec3i& cell, const Item& outside = {}) const {
        return has(cell) ? items[index_of(cell)] : outside;
    }

    /// In voxels.
    [[nodiscard]] Box3f box() const {
        return {(first * cell_side).as<float>(), ((first + size) * cell_side).as<float>()};
    }
};

struct ValueRange {
    float low = 0;
    float high = 0;
};

}  // namespace smear
