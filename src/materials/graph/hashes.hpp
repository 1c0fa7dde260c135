#pragma once

// The hashes that place Blender's patterns. A `Word` is an unsigned 32-bit integer, or a vector of them.

#include "math/native.hpp"
#include "math/wide.hpp"

namespace smear {

/// Jenkins' lookup3 (2006), as its `hashword` with an initial value of 13.
template <class Word, std::size_t count>
SMEAR_INLINE Word lookup3(const std::array<Word, count>& key) {
    static_assert(count >= 1 && count <= 4);
    const auto turned = [](Word x, unsigned bits) __attribute__((always_inline)) {
        return x << bits | x >> (32 - bits);
    };
    constexpr auto start = static_cast<std::uint32_t>(0xDEADBEEFU + 4 * count + 13);
    std::array<Word, 3> state;
#pragma GCC unroll 3
    for (std::size_t i = 0; i < 3; ++i) state[i] = i < count ? key[i % count] + start : (key[0] & 0U) + start;
    if constexpr (count == 4) {
        constexpr std::array<unsigned, 6> turns{4, 6, 8, 16, 19, 4};
#pragma GCC unroll 6
        for (std::size_t i = 0; i < turns.size(); ++i) {
            Word &own = state[i % 3], &before = state[(i + 2) % 3];
            own = (own - before) ^ turned(before, turns[i]);
            before = before + state[(i + 1) % 3];
        }
        state[0] = state[0] + key[3];
    }
    constexpr std::array<unsigned, 7> turns{14, 11, 25, 16, 4, 14, 24};
#pragma GCC unroll 7
    for (std::size_t i = 0; i < turns.size(); ++i) {
        Word &own = state[(i + 2) % 3], &before = state[(i + 1) % 3];
        own = (own ^ before) - turned(before, turns[i]);
    }
    return state[2];
}

/// A hash of the bits of floats, in [0, 1].
template <class... Floats>
SMEAR_INLINE Float8 unit_hash(Floats... key) {
    const Uint8 hash = lookup3(std::array{bits_of(Float8(key))...});
    return mul_add(to_float(hash >> 16), 0x1p-16F, to_float(hash & 0xFFFFU) * 0x1p-32F);
}

template <class... Floats>
SMEAR_INLINE native::Floats wide_unit_hash(Floats... key) {
    const native::Words hash = lookup3(std::array{native::Words(key)...});
    return native::to_floats(native::Ints(hash >> 16)) * 0x1p-16F +
           native::to_floats(native::Ints(hash & 0xFFFFU)) * 0x1p-32F;
}

/// A point of the unit cube for each cell, by pcg2d, pcg3d or pcg4d (Jarzynski and Olano 2020, "Hash Functions for GPU
/// Rendering"). Blender shifts with the sign, and leaves out the last shift.
template <std::size_t count>
SMEAR_INLINE std::array<native::Floats, count> pcg_point(std::array<native::Words, count> v) {
    constexpr std::uint32_t multiplier = 1664525;
    const auto stir = [&]() __attribute__((always_inline)) {
        if constexpr (count == 2) {
            v[0] += v[1] * multiplier;
            v[1] += v[0] * multiplier;
        } else {
            v[0] += v[1] * v[count - 1];
            v[1] += v[2] * v[0];
            v[2] += v[0] * v[1];
            if constexpr (count == 4) v[3] += v[1] * v[2];
        }
    };
#pragma GCC unroll 4
    for (native::Words& word : v) word = word * multiplier + 1013904223U;
    stir();
#pragma GCC unroll 4
    for (native::Words& word : v) word ^= native::Words(native::Ints(word) >> 16);
    stir();
    std::array<native::Floats, count> point;
#pragma GCC unroll 4
    for (std::size_t i = 0; i < count; ++i) point[i] = native::to_floats(native::Ints(v[i] & 0x7FFFFFFFU)) * 0x1p-31F;
    return point;
}

}  // namespace smear
