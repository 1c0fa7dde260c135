#include "materials/graph/hashes.hpp"
#include "materials/graph/patterns.hpp"

namespace smear {
namespace native {
namespace {

/// `a`, negated where that bit of the hash is set.
SMEAR_INLINE Floats signed_by(Words hash, unsigned bit, Floats a) {
    return Floats(Words(a) ^ (hash << (31 - bit) & 0x80000000U));
}

/// The dot product of an offset with the gradient that a hash picks.
template <std::size_t count>
SMEAR_INLINE Floats along_gradient(Words hash, const std::array<Floats, count>& p) {
    const Ints h = Ints(hash & (count == 2 ? 7U : count == 4 ? 31U : 15U));
    if constexpr (count == 1) {
        return signed_by(hash, 3, to_floats((h & 7) + 1) * p[0]);
    } else if constexpr (count == 2) {
        return signed_by(hash, 0, h < 4 ? p[0] : p[1]) + signed_by(hash, 1, 2.0F * (h < 4 ? p[1] : p[0]));
    } else if constexpr (count == 3) {
        return signed_by(hash, 0, h < 8 ? p[0] : p[1]) + signed_by(hash, 1,
                                                                   h < 4            ? p[1]
                                                                   : (h & 13) == 12 ? p[0]
                                                                                    : p[2]);
    } else {
        return signed_by(hash, 0, h < 24 ? p[0] : p[1]) + signed_by(hash, 1, h < 16 ? p[1] : p[2]) +
               signed_by(hash, 2, h < 8 ? p[2] : p[3]);
    }
}

/// The gradients at the corners of one cell of 3D noise. Neighbouring points mostly share a cell, and then need no
/// hashes of their own. Each gradient is two ones and a zero, so the result is rounded as in `along_gradient`.
class CellGradients {
public:
    /// Returns false unless all lanes are in one cell.
    SMEAR_INLINE bool move_to(const std::array<Floats, 3>& cells) {
        if (any((cells[0] != cells[0][0]) | (cells[1] != cells[1][0]) | (cells[2] != cells[2][0]))) return false;
        if (const Vec3f cell{cells[0][0], cells[1][0], cells[2][0]}; cell != cell_) fill(cell);
        return true;
    }

    SMEAR_INLINE Floats along(std::size_t corner, const std::array<Floats, 3>& p) const {
        const Vec3f& gradient = *gradients_[corner];
        return mul_add(all(gradient.x), p[0], mul_add(all(gradient.y), p[1], gradient.z * p[2]));
    }

    /// Four bits for each corner.
    std::uint32_t choices = 0;

private:
    void fill(const Vec3f& cell) {
        static constexpr std::array<Vec3f, 16> of_hash = [] {
            std::array<Vec3f, 16> table{};
            for (int h = 0; h < 16; ++h) {
                table[h][h < 8 ? 0 : 1] = (h & 1) != 0 ? -1 : 1;
                table[h][h < 4 ? 1 : (h & 13) == 12 ? 0 : 2] = (h & 2) != 0 ? -1 : 1;
            }
            return table;
        }();
        cell_ = cell;
        const auto corners = [&](unsigned axis) {
            return (lane_numbers() >> axis & 1U) +
                   static_cast<std::uint32_t>(to_ints(all(cell[static_cast<int>(axis)]))[0]);
        };
        const Uint8 hashes = lookup3(std::array{corners(0), corners(1), corners(2)}) & 15U;
        choices = 0;
        for (int corner = 0; corner < lane_count; ++corner) {
            gradients_[corner] = &of_hash[hashes[corner]];
            choices |= hashes[corner] << 4 * corner;
        }
    }

    Vec3f cell_ = Vec3f::all(0.5F);
    std::array<const Vec3f*, 8> gradients_{};
};

/// Blender repeats the pattern every 100,000 units, and moves it off the lattice where floats are whole numbers.
SMEAR_INLINE Floats within_period(Floats x) {
    constexpr float period = 1e5F;
    const Floats size = abs(x);
    if (!any(size >= period)) return x;
    const Floats rest = mul_add(floor(size / period), all(-period), size);
    return size >= period ? (x < 0.0F ? -rest : rest) + (size >= 10 * period ? all(0.5F) : all(0)) : x;
}

/// Interpolates `at_corner(corner, offset)` over a cell, for the corners from `first` on that differ in the lowest
/// `axes` bits.
template <std::size_t axes, std::size_t first, std::size_t count, class AtCorner>
SMEAR_INLINE Floats between_corners(const std::array<Floats, count>& local, const std::array<Floats, count>& shares,
                                    const AtCorner& at_corner) {
    if constexpr (axes == 0) {
        std::array<Floats, count> offset;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) offset[i] = (first >> i & 1) != 0 ? local[i] - 1.0F : local[i];
        return at_corner(first, offset);
    } else {
        return lerp(between_corners<axes - 1, first>(local, shares, at_corner),
                    between_corners<axes - 1, first + (1U << (axes - 1))>(local, shares, at_corner), shares[axes - 1]);
    }
}

template <std::size_t count>
void perlin_columns(const Columns& columns) {
    // These bring the extremes near 1.
    constexpr float scale = std::array{0.25F, 0.6616F, 0.982F, 0.8344F}[count - 1];
    using Point = std::array<Floats, count>;
    [[maybe_unused]] CellGradients shared;
    columns.for_each_wide([&](std::size_t first) __attribute__((always_inline)) {
        Point cells, local, shares;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) {
            const Floats x = within_period(columns[i].wide(first));
            cells[i] = floor(x);
            const Floats t = local[i] = x - cells[i];
            shares[i] = t * t * t * mul_add(t, mul_add(t, all(6), all(-15)), all(10));
        }
        const auto put_noise = [&](const auto& at_corner) __attribute__((always_inline)) {
            columns.put(0, first, between_corners<count, 0>(local, shares, at_corner) * scale);
        };
        if constexpr (count == 3) {
            if (shared.move_to(cells)) {
                columns.put(1, first, Floats(Words{} + shared.choices));
                return put_noise([&](std::size_t corner, const Point& offset)
                                     __attribute__((always_inline)) { return shared.along(corner, offset); });
            }
            const auto is_apart = [&](std::size_t i) {
                return floor(within_period(columns[3 + i].wide(first))) != cells[i];
            };
            if (columns.modes.kind == 1 && !any(is_apart(0) | is_apart(1) | is_apart(2))) {
                const auto choices = Words(columns[6].wide(first));
                return put_noise([&](std::size_t corner, const Point& offset) __attribute__((always_inline)) {
                    return along_gradient(choices >> static_cast<unsigned>(4 * corner), offset);
                });
            }
        }
        Words choices{};
        std::array<Words, count> numbers;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) numbers[i] = Words(to_ints(cells[i]));
        put_noise([&](std::size_t corner, const Point& offset) __attribute__((always_inline)) {
            std::array<Words, count> key;
#pragma GCC unroll 4
            for (std::size_t i = 0; i < count; ++i) key[i] = numbers[i] + static_cast<std::uint32_t>(corner >> i & 1);
            const Words hash = lookup3(key);
            if constexpr (count == 3) choices |= (hash & 15U) << static_cast<unsigned>(4 * corner);
            return along_gradient(hash, offset);
        });
        columns.put(1, first, Floats(choices));
    });
}

}  // namespace
}  // namespace native

void run_perlin(const Columns& columns) {
    switch (columns.modes.dimensions) {
        case 1: return native::perlin_columns<1>(columns);
        case 2: return native::perlin_columns<2>(columns);
        case 3: return native::perlin_columns<3>(columns);
        default: return native::perlin_columns<4>(columns);
    }
}

void run_hash(const Columns& columns) {
    columns.for_each_eight([&](std::size_t first) {
        const auto key = [&](std::size_t i) { return columns[i].eight(first); };
        switch (columns.modes.dimensions) {
            case 1: return columns.put(0, first, unit_hash(key(0)));
            case 2: return columns.put(0, first, unit_hash(key(0), key(1)));
            case 3: return columns.put(0, first, unit_hash(key(0), key(1), key(2)));
            default: return columns.put(0, first, unit_hash(key(0), key(1), key(2), key(3)));
        }
    });
}

void run_brick_hash(const Columns& columns) {
    columns.for_each_wide([&](std::size_t first) {
        const auto number = [&](std::size_t i) { return native::Words(native::to_ints(columns[i].wide(first))); };
        // Hugo Elias' integer noise, with Blender's constants.
        native::Words n = ((number(0) << 16) + (number(1) & 0xFFFFU) + 1013U) & 0x7FFFFFFFU;
        n ^= n >> 13;
        n = (n * (n * n * 60493U + 19990303U) + 1376312589U) & 0x7FFFFFFFU;
        columns.put(0, first, native::to_floats(native::Ints(n)) * 0x1p-31F);
    });
}

}  // namespace smear
