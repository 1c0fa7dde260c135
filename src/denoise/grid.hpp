#pragma once

#include <tbb/parallel_for.h>

#include <algorithm>
#include <vector>

#include "base/cancel.hpp"
#include "math/vec.hpp"

namespace smear {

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

    /// From `value(i)`, where i counts pixels.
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
    /// Beyond the edge, the edge goes on.
    [[nodiscard]] const T& clamped(int x, int y) const {
        return (*this)(std::clamp(x, 0, width - 1), std::clamp(y, 0, height - 1));
    }
};

/// Each pixel gets the values of the square within `radius` of it, joined two at a time.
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
