#pragma once

// Sixteen lanes of floats: one register with AVX-512, and two `Float8`s elsewhere. Both round alike.

#include "math/simd.hpp"

namespace smear {

inline constexpr int wide_lane_count = 2 * lane_count;

#ifdef SMEAR_AVX512

struct alignas(64) Float16 {
    __m512 all;

    Float16() = default;
    SMEAR_INLINE Float16(float value) : all(_mm512_set1_ps(value)) {}
    SMEAR_INLINE explicit Float16(__m512 lanes) : all(lanes) {}
    SMEAR_INLINE static Float16 load(const void* from) { return Float16(_mm512_loadu_ps(from)); }
    SMEAR_INLINE void store(void* to) const { _mm512_storeu_ps(to, all); }
    SMEAR_INLINE Float8 half(int which) const {
        return lanes::wrap(which == 0 ? _mm512_extractf32x8_ps(all, 0) : _mm512_extractf32x8_ps(all, 1));
    }
};

// Here and below, the masked forms spare GCC 12 a false warning about the plain ones.
inline constexpr __mmask16 all_wide_lanes = 0xFFFF;

// clang-format off
SMEAR_INLINE Float16 operator+(Float16 a, Float16 b) { return Float16(a.all + b.all); }
SMEAR_INLINE Float16 operator-(Float16 a, Float16 b) { return Float16(a.all - b.all); }
SMEAR_INLINE Float16 operator*(Float16 a, Float16 b) { return Float16(a.all * b.all); }
SMEAR_INLINE Float16 min(Float16 a, Float16 b) { return Float16(_mm512_maskz_min_ps(all_wide_lanes, a.all, b.all)); }
SMEAR_INLINE Float16 max(Float16 a, Float16 b) { return Float16(_mm512_maskz_max_ps(all_wide_lanes, a.all, b.all)); }
SMEAR_INLINE Float16 mul_add(Float16 a, Float16 b, Float16 c) { return Float16(_mm512_fmadd_ps(a.all, b.all, c.all)); }
/// Bit i is lane i.
SMEAR_INLINE unsigned operator<=(Float16 a, Float16 b) { return _mm512_cmp_ps_mask(a.all, b.all, _CMP_LE_OQ); }
// clang-format on

/// A bit for each of sixteen `numbers` that is `wanted`.
SMEAR_INLINE unsigned places_of(std::uint32_t wanted, const void* numbers) {
    return _mm512_cmpeq_epi32_mask(_mm512_set1_epi32(static_cast<int>(wanted)), _mm512_loadu_si512(numbers));
}

/// Lane i of the result is the lane of `a` that the low four bits of `order[i]` name.
SMEAR_INLINE Float8 permute(Float16 a, Uint8 order) {
    return Float16(_mm512_maskz_permutexvar_ps(all_wide_lanes, _mm512_castsi256_si512(raw(order)), a.all)).half(0);
}

/// The same for sixteen `orders`, from their bit `shift` up.
SMEAR_INLINE Float16 permute(Float16 a, const std::uint16_t* orders, unsigned shift) {
    const __m512i whole = _mm512_maskz_cvtepu16_epi32(all_wide_lanes, raw(Uint8::load(orders)));
    return Float16(
        _mm512_maskz_permutexvar_ps(all_wide_lanes, _mm512_maskz_srli_epi32(all_wide_lanes, whole, shift), a.all));
}

#else

struct alignas(64) Float16 {
    Float8 low, high;

    Float16() = default;
    SMEAR_INLINE Float16(float value) : low(value), high(value) {}
    SMEAR_INLINE Float16(Float8 first, Float8 second) : low(first), high(second) {}
    SMEAR_INLINE static Float16 load(const void* from) {
        return {Float8::load(from), Float8::load(static_cast<const char*>(from) + sizeof(Float8))};
    }
    SMEAR_INLINE void store(void* to) const {
        low.store(to);
        high.store(static_cast<char*>(to) + sizeof(Float8));
    }
    SMEAR_INLINE Float8 half(int which) const { return which == 0 ? low : high; }
};

SMEAR_INLINE Float16 operator+(const Float16& a, const Float16& b) { return {a.low + b.low, a.high + b.high}; }
SMEAR_INLINE Float16 operator-(const Float16& a, const Float16& b) { return {a.low - b.low, a.high - b.high}; }
SMEAR_INLINE Float16 operator*(const Float16& a, const Float16& b) { return {a.low * b.low, a.high * b.high}; }
SMEAR_INLINE Float16 min(const Float16& a, const Float16& b) { return {min(a.low, b.low), min(a.high, b.high)}; }
SMEAR_INLINE Float16 max(const Float16& a, const Float16& b) { return {max(a.low, b.low), max(a.high, b.high)}; }
SMEAR_INLINE Float16 mul_add(const Float16& a, const Float16& b, const Float16& c) {
    return {mul_add(a.low, b.low, c.low), mul_add(a.high, b.high, c.high)};
}
SMEAR_INLINE unsigned operator<=(const Float16& a, const Float16& b) {
    return lanes_of(a.low <= b.low) | lanes_of(a.high <= b.high) << lane_count;
}

SMEAR_INLINE unsigned places_of(std::uint32_t wanted, const void* numbers) {
    return lanes_of(equal(Uint8::load(numbers), wanted)) |
           lanes_of(equal(Uint8::load(static_cast<const char*>(numbers) + sizeof(Uint8)), wanted)) << lane_count;
}

#ifdef SMEAR_AVX2

SMEAR_INLINE Float8 permute(const Float16& a, Uint8 order) {
    const auto from = [&](Float8 lanes) { return float_from_bits(permute(bits_of(lanes), order)); };
    // This `select` reads only the top bit of a mask.
    return select(mask_from_bits(order << 28), from(a.high), from(a.low));
}

SMEAR_INLINE Float16 permute(const Float16& a, const std::uint16_t* orders, unsigned shift) {
    const auto half = [&](const void* eight) __attribute__((always_inline)) {
        return permute(
            a, lanes::wrap(_mm256_cvtepu16_epi32(_mm_loadu_si128(static_cast<const __m128i*>(eight)))) >> shift);
    };
    return {half(orders), half(orders + lane_count)};
}

#else

SMEAR_INLINE Float8 permute(const Float16& a, Uint8 order) {
#ifdef __SSE4_1__
    return select(equal(order & 8U, 0U), float_from_bits(permute(bits_of(a.low), order)),
                  float_from_bits(permute(bits_of(a.high), order)));
#else
    return float_from_bits(gather_words<sizeof(float)>(&a, order & (wide_lane_count - 1)));
#endif
}

SMEAR_INLINE Float16 permute(const Float16& a, const std::uint16_t* orders, unsigned shift) {
    const auto half = [&](int first) {
        return permute(a, lane_by_lane<Uint8>([&](int i) { return std::uint32_t{orders[first + i]}; }) >> shift);
    };
    return {half(0), half(lane_count)};
}

#endif
#endif

/// These comparisons give their lanes as bits already.
SMEAR_INLINE unsigned lanes_of(unsigned set) { return set; }
SMEAR_INLINE unsigned operator>=(const Float16& a, const Float16& b) { return b <= a; }

/// The order that moves the first eight of the sixteen lanes in `set` to the front.
SMEAR_INLINE Uint8 wide_packing_order(unsigned set) {
    // In two steps, since it may be by all 64 bits.
    const int half_shift = 4 * std::popcount(set & all_lanes);
    const std::uint64_t later = lanes::packed_numbers[set >> lane_count] + 0x0808080808080808U;
    return lanes_from_bytes(lanes::packed_numbers[set & all_lanes] | later << half_shift << half_shift);
}

}  // namespace smear
