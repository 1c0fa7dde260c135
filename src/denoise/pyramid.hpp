#pragma once

#include "denoise/grid.hpp"

namespace smear {

// An image pyramid (Burt and Adelson, 1983). `upsampled` interpolates bilinearly and `downsampled` is its transpose, so
// what is summed on the way up can be shared out on the way down with nothing gained or lost, at the picture's edges
// too.

/// Returns the coarse cell with bilinear weight 1/4 for `pixel`. Cell `pixel / 2` has the other 3/4.
inline int farther_cell(int pixel, int cells) {
    return std::clamp(pixel / 2 + (pixel % 2 == 0 ? -1 : 1), 0, cells - 1);
}

/// Downsamples by two: returns the tent-weighted sums of `value(i)`, where i is the pixel's index.
template <class Value>
auto downsampled(int width, int height, const Value& value) {
    Grid<std::decay_t<decltype(value(std::size_t{}))>> sums((width + 1) / 2, (height + 1) / 2);
    const auto share = [](int pixel, int cell, int cells) {
        return (pixel / 2 == cell ? 0.75F : 0.0F) + (farther_cell(pixel, cells) == cell ? 0.25F : 0.0F);
    };
    for_each_row(sums.height, [&](int row) {
        for (int y = max(2 * row - 1, 0); y <= min(2 * row + 2, height - 1); ++y) {
            const float down = share(y, row, sums.height);
            for (int x = 0; x < width; ++x) {
                const auto part = value(static_cast<std::size_t>(y) * width + x) * down;
                sums(x / 2, row) += part * 0.75F;
                sums(farther_cell(x, sums.width), row) += part * 0.25F;
            }
        }
    });
    return sums;
}

template <class T>
Grid<T> downsampled(const Grid<T>& grid) {
    return downsampled(grid.width, grid.height, [&](std::size_t i) { return grid.values[i]; });
}

/// Upsamples bilinearly: returns the value at a pixel of the level below `cells`.
template <class T>
T upsampled(const Grid<T>& cells, int x, int y) {
    const int far_x = farther_cell(x, cells.width), far_y = farther_cell(y, cells.height);
    return (cells(x / 2, y / 2) * 0.75F + cells(far_x, y / 2) * 0.25F) * 0.75F +
           (cells(x / 2, far_y) * 0.75F + cells(far_x, far_y) * 0.25F) * 0.25F;
}

/// A pull-push pass over the pyramid, from `sums` at level 1 up to a single cell. `settle(cell, level, is_top)` may
/// remove part of a cell before the rest is summed into the next level, and returns a value for the pixels below it.
/// The result is the sum of those values over all levels, upsampled to the size of `sums`.
template <class Cell, class Settle>
auto pull_push(Grid<Cell> sums, const Settle& settle, int level = 1)
    -> Grid<decltype(settle(sums.values[0], level, true))> {
    const bool is_top = sums.values.size() == 1;
    auto values = Grid<decltype(settle(sums.values[0], level, true))>::of(
        sums.width, sums.height, [&](std::size_t i) { return settle(sums.values[i], level, is_top); });
    if (is_top) return values;
    sums = downsampled(sums);
    const auto above = pull_push(std::move(sums), settle, level + 1);
    for_each_pixel(values, [&](int x, int y) { values(x, y) += upsampled(above, x, y); });
    return values;
}

}  // namespace smear
