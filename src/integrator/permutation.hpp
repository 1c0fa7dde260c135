#pragma once

#include "accel/rays.hpp"

namespace smear {

/// A new order for the entries of a batch, as a list of those that move.
struct Permutation {
    std::size_t size = 0;
    UintColumn from, to;

    template <class Vector>
    void operator()(Column<Vector, batch_capacity>& column) const {
        apply<1>({column.values.data()});
    }
    void operator()(VectorColumn& column) const {
        apply<3>({column.x.values.data(), column.y.values.data(), column.z.values.data()});
    }

private:
    template <std::size_t count>
    [[gnu::noinline]] void apply(std::array<void*, count> columns) const {
        const auto word = [&](std::size_t k, std::size_t i) { return static_cast<std::uint32_t*>(columns[k]) + i; };
        std::array<std::array<std::uint32_t, count>, batch_capacity> moved;
        const std::size_t end = size;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < end; ++i) {
            for (std::size_t k = 0, at = from[i]; k < count; ++k) std::memcpy(&moved[i][k], word(k, at), sizeof(float));
        }
#pragma GCC unroll 4
        for (std::size_t i = 0; i < end; ++i) {
            for (std::size_t k = 0, at = to[i]; k < count; ++k) std::memcpy(word(k, at), &moved[i][k], sizeof(float));
        }
    }
};

}  // namespace smear
