#pragma once

// Owen-scrambled Sobol points from hashes, after Burley, "Practical Hash-based Owen Scrambling" (2020).

#include "math/wide.hpp"

namespace smear {

/// A bijection that mixes every bit into every other (the finaliser of MurmurHash3).
template <class Bits>
SMEAR_INLINE Bits mix_bits(Bits x) {
    x = (x ^ (x >> 16)) * 0x85EBCA6BU;
    x = (x ^ (x >> 13)) * 0xC2B2AE35U;
    return x ^ (x >> 16);
}

/// Flips each bit by a hash of those below it. On bit-reversed values that is an Owen scramble.
/// The constants are those of Vegdahl's improved Laine-Karras hash.
SMEAR_INLINE Uint8 scramble_upward(Uint8 x, Uint8 seed) {
    x = x ^ (x * 0x3D20ADEAU);
    x = (x + seed) * ((seed >> 16) | 1U);
    x = x ^ (x * 0x05526C56U);
    return x ^ (x * 0x53A22864U);
}

/// A number in [0, 1) from the bit-reversed coordinate of a Sobol point.
SMEAR_INLINE Float8 scrambled_unit(Uint8 reversed, Uint8 seed) {
    return to_float(reverse_bits(scramble_upward(reversed, seed)) >> 8) * 0x1p-24F;
}

/// The bit-reversed second coordinate of point `index`. The first is the index itself.
SMEAR_INLINE Uint8 second_sobol_coordinate(Uint8 index) {
    index = index ^ ((index >> 1) & 0x55555555U);
    index = index ^ ((index >> 2) & 0x33333333U);
    index = index ^ ((index >> 4) & 0x0F0F0F0FU);
    index = index ^ ((index >> 8) & 0x00FF00FFU);
    return index ^ (index >> 16);
}

/// The random numbers of eight samples. Each `decision` has a point set of its own, in an order of its own.
class Sampler {
public:
    /// `pixel_seed` differs from pixel to pixel; `reversed_index` is the sample's number with its bits reversed.
    SMEAR_INLINE Sampler(Uint8 pixel_seed, Uint8 reversed_index) : seed_(pixel_seed), reversed_index_(reversed_index) {}

    SMEAR_INLINE Vec2<Float8> pair(Uint8 decision) const {
        const Uint8 seed = mix_bits(seed_ + decision * golden_ratio);
        const Uint8 index = reverse_bits(scramble_upward(reversed_index_, seed));
        const Uint8 second_seed = next_seed(seed);
        return {scrambled_unit(index, second_seed),
                scrambled_unit(second_sobol_coordinate(index), next_seed(second_seed))};
    }

    SMEAR_INLINE Float8 single(Uint8 decision) const { return pair(decision).x; }

private:
    static constexpr std::uint32_t golden_ratio = 0x9E3779B9U;
    SMEAR_INLINE static Uint8 next_seed(Uint8 seed) { return (seed ^ (seed >> 15)) * 0x2C1B3C6DU + golden_ratio; }

    Uint8 seed_;
    Uint8 reversed_index_;
};

/// One point of a five-dimensional set, so that position, time and lens are stratified together.
struct CameraSample {
    Vec2<Float8> pixel;
    Float8 time;
    Vec2<Float8> lens;
};

/// `index` is below 2^24.
CameraSample camera_sample(Uint8 pixel_seed, Uint8 index);

}  // namespace smear
