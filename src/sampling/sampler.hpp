#pragma once

// Quasi-Monte Carlo sampling with rank-1 lattice sequences and a Cranley-Patterson rotation for each pixel. Points that
// are also jittered individually, as by Owen scrambling, leave more noise at edges and in motion blur.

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
SMEAR_INLINE Uint8 laine_karras_permutation(Uint8 x, Uint8 seed) {
    x = x ^ (x * 0x3D20ADEAU);
    x = (x + seed) * ((seed >> 16) | 1U);
    x = x ^ (x * 0x05526C56U);
    return x ^ (x * 0x53A22864U);
}

/// Converts a 32-bit fixed-point fraction to a float in [0, 1).
SMEAR_INLINE Float8 unit_from(Uint8 digits) { return to_float(digits >> 8) * 0x1p-24F; }

/// Two components of a rank-1 lattice's generating vector. A coordinate is the component times the radical inverse of
/// the sample index, modulo 1.
struct LatticeGenerators {
    std::uint32_t x, y;
};

/// The dimensions that cause most of an image's noise share one rank-1 lattice, so that they are stratified jointly.
/// Time has a generator of 1. The others were searched bit by bit, for the least variance across random straight edges.
/// In each 2D projection below, no two of N points are nearer than 0.7 / sqrt(N) for N = 8, 16 ... 4096, or 0.6 /
/// sqrt(N) up to 2^24.
namespace generators {
inline constexpr LatticeGenerators pixel{713, 54549}, lens{15029, 1099409};
/// The first hit's BSDF sample and its light sample share this pair, since no path contribution depends on both.
inline constexpr LatticeGenerators first_way{20377, 468701};
inline constexpr LatticeGenerators first_choice{42921, 497781};
}  // namespace generators

/// The sample values of eight paths. Each `decision` names one or two sample dimensions, which take the points of an
/// extensible rank-1 lattice in base 2 (Hickernell et al. 2000) with a Cranley-Patterson rotation of their own.
class Sampler {
public:
    /// `pixel_seed` differs from pixel to pixel; `reversed_index` is the sample's number with its bits reversed.
    SMEAR_INLINE Sampler(Uint8 pixel_seed, Uint8 reversed_index) : seed_(pixel_seed), reversed_index_(reversed_index) {}

    /// Two dimensions of the lattice that the camera and the first hit share.
    SMEAR_INLINE Vec2<Float8> joint_pair(Uint8 decision, LatticeGenerators generators) const {
        const Uint8 shift = seed_of(decision);
        return {unit_from(reversed_index_ * generators.x + shift),
                unit_from(reversed_index_ * generators.y + next_seed(shift))};
    }

    /// A padded 2D sample. The sample index is shuffled by an Owen scramble for each `decision` (Burley 2020), which
    /// decorrelates it from all other dimensions.
    SMEAR_INLINE Vec2<Float8> pair(Uint8 decision) const {
        const Uint8 seed = seed_of(decision);
        const Uint8 along = laine_karras_permutation(reversed_index_, seed), shift = next_seed(seed);
        return {unit_from(along + shift), unit_from(along * lattice_generator + next_seed(shift))};
    }

    SMEAR_INLINE Float8 single(Uint8 decision) const { return pair(decision).x; }

private:
    static constexpr std::uint32_t golden_ratio = 0x9E3779B9U;
    /// With the generating vector (1, `lattice_generator`), no two of N points are nearer than 0.7 / sqrt(N), for every
    /// power of two up to 2^24.
    static constexpr std::uint32_t lattice_generator = 2115091;
    SMEAR_INLINE Uint8 seed_of(Uint8 decision) const { return mix_bits(seed_ + decision * golden_ratio); }
    SMEAR_INLINE static Uint8 next_seed(Uint8 seed) { return (seed ^ (seed >> 15)) * 0x2C1B3C6DU + golden_ratio; }

    Uint8 seed_;
    Uint8 reversed_index_;
};

struct CameraSample {
    Vec2<Float8> pixel;
    Float8 time;
    Vec2<Float8> lens;
};

/// `index` is below 2^24.
SMEAR_INLINE CameraSample camera_sample(Uint8 pixel_seed, Uint8 index) {
    // The camera's dimensions count down from the top, since those of a path count up from 0.
    constexpr std::uint32_t last_decision = ~0U;
    const Sampler sampler(pixel_seed, reverse_bits(index));
    return {sampler.joint_pair(last_decision, generators::pixel), sampler.joint_pair(last_decision - 1, {1, 1}).x,
            sampler.joint_pair(last_decision - 2, generators::lens)};
}

}  // namespace smear
