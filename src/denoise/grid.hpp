#pragma once

#include <tbb/parallel_for.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "base/cancel.hpp"
#include "math/vec.hpp"

namespace smear {

/// Clamps to the range, and returns `low` for NaN.
inline float within(float value, float low = 0, float high = std::numeric_limits<float>::max()) {
    return value > low ? min(value, high) : low;
}

/// From 0 at `low` to 1 at `high`, and 1 for NaN.
inline float ramp(float value, float low, float high) { return 1 - within((high - value) / (high - low), 0, 1); }

/// Calls `visit(y)` for each row of a picture, in parallel.
template <class Visit>
void for_each_row(int height, const Visit& visit) {
    tbb::parallel_for(0, height, [&](int y) {
        throw_if_cancelled();
        visit(y);
    });
}

/// A value for each pixel, row by row from the top left.
template <class T>
struct Grid {
    int width = 0;
    int height = 0;
    std::vector<T> values;

    Grid() = default;
    Grid(int columns, int rows) : width(columns), height(rows), values(static_cast<std::size_t>(columns) * rows) {}

    /// Builds a grid from `value(i)`, where i is the pixel's index.
    template <class Value>
    static Grid of(int columns, int rows, const Value& value) {
        Grid grid(columns, rows);
        for_each_row(rows, [&](int y) {
            for (std::size_t i = grid.index(0, y); i < grid.index(0, y + 1); ++i) grid.values[i] = value(i);
        });
        return grid;
    }

    [[nodiscard]] std::size_t index(int x, int y) const { return static_cast<std::size_t>(y) * width + x; }
    T& operator()(int x, int y) { return values[index(x, y)]; }
    const T& operator()(int x, int y) const { return values[index(x, y)]; }
    /// Clamps the coordinates to the edge.
    [[nodiscard]] const T& clamped(int x, int y) const {
        return (*this)(std::clamp(x, 0, width - 1), std::clamp(y, 0, height - 1));
    }
};

/// Calls `visit(x, y)` for each pixel of a grid, in parallel.
template <class T, class Visit>
void for_each_pixel(const Grid<T>& grid, const Visit& visit) {
    for_each_row(grid.height, [&](int y) {
        for (int x = 0; x < grid.width; ++x) visit(x, y);
    });
}

/// Calls `visit(i)` for the grid's pixels in the square within `radius` of one.
template <class T, class Visit>
void for_each_around(const Grid<T>& grid, int x, int y, int radius, const Visit& visit) {
    for (int row = max(y - radius, 0); row <= min(y + radius, grid.height - 1); ++row) {
        for (int column = max(x - radius, 0); column <= min(x + radius, grid.width - 1); ++column)
            visit(grid.index(column, row));
    }
}

/// What `find(x, y)` gives for those pixels of a grid for which it gives anything, in their order.
template <class Found, class T, class Find>
std::vector<Found> collect(const Grid<T>& grid, const Find& find) {
    std::vector<std::vector<Found>> rows(grid.height);
    for_each_pixel(grid, [&](int x, int y) {
        if (const std::optional<Found> found = find(x, y)) rows[y].push_back(*found);
    });
    std::vector<Found> all;
    for (const std::vector<Found>& row : rows) all.insert(all.end(), row.begin(), row.end());
    all.shrink_to_fit();
    return all;
}

/// A separable filter: reduces the square within `radius` of each pixel with the binary operation `join`.
template <class T, class Join>
Grid<T> join_around(Grid<T> grid, int radius, const Join& join) {
    Grid<T> across(grid.width, grid.height);
    const auto pass = [&](const Grid<T>& from, Grid<T>& to, int right, int down) {
        for_each_row(from.height, [&](int y) {
            for (int x = 0; x < from.width; ++x) {
                T joined = from(x, y);
                for (int k = 1; k <= radius; ++k)
                    joined = join(joined, join(from.clamped(x - k * right, y - k * down),
                                               from.clamped(x + k * right, y + k * down)));
                to(x, y) = joined;
            }
        });
    };
    pass(grid, across, 1, 0);
    pass(across, grid, 0, 1);
    return grid;
}

template <class T>
Grid<T> mean_around(Grid<T> grid, int radius) {
    grid = join_around(std::move(grid), radius, [](const T& a, const T& b) { return a + b; });
    for (T& value : grid.values) value = value * (1.0F / static_cast<float>(square(2 * radius + 1)));
    return grid;
}

}  // namespace smear
