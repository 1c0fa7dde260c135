#pragma once

// Sixteen lanes of floats: one register with AVX-512, and two `Float8`s elsewhere. Both round alike.

#include "math/simd.hpp"

namespace smear {

inline constexpr int wide_lane_count = 2 * lane_count;

/// A permutation of sixteen lanes. Each index is the four bits of a byte from `shift` up, so that a byte can hold two.
struct Order16 {
    const std::uint8_t* bytes;
    unsigned shift;

#ifdef __SSE4_1__
    SMEAR_INLINE __m128i raw() const {
        return _mm_srli_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes)), static_cast<int>(shift)) &
               _mm_set1_epi8(15);
    }
#endif
    SMEAR_INLINE std::uint32_t operator[](std::uint32_t lane) const { return bytes[lane] >> shift & 15U; }
};

#ifdef SMEAR_AVX512

struct alignas(64) Float16 {
    __m512 all;

    Float16() = default;
    SMEAR_INLINE Float16(float value) : all(_mm512_set1_ps(value)) {}
    SMEAR_INLINE explicit Float16(__m512 lanes) : all(lanes) {}
    SMEAR_INLINE static Float16 load(const void* from) { return Float16(_mm512_loadu_ps(from)); }
    /// From sixteen unsigned bytes.
    SMEAR_INLINE static Float16 from_bytes(const void* from) {
        const __m128i bytes = _mm_loadu_si128(static_cast<const __m128i*>(from));
        return Float16(_mm512_maskz_cvtepi32_ps(0xFFFF, _mm512_maskz_cvtepu8_epi32(0xFFFF, bytes)));
    }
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

/// Lane i of the result is lane `order[i]` of `a`.
SMEAR_INLINE Float16 permute(Float16 a, const Order16& order) {
    const __m512i lanes = _mm512_maskz_cvtepu8_epi32(all_wide_lanes, order.raw());
    return Float16(_mm512_maskz_permutexvar_ps(all_wide_lanes, lanes, a.all));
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
    SMEAR_INLINE static Float16 from_bytes(const void* from) {
        std::array<std::uint64_t, 2> halves;
        std::memcpy(&halves, from, sizeof halves);
        return {to_float(lanes_from_bytes(halves[0])), to_float(lanes_from_bytes(halves[1]))};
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

/// A bit for each of sixteen indexed 2D triangles whose bounding box contains the origin.
SMEAR_INLINE unsigned boxes_origin(const Float16& x, const Float16& y, const std::array<Order16, 3>& corners) {
    // Packing saturates, so each byte keeps the sign of its float. One half gets those of x, and the other those of y.
    const auto halves = [](const Float16& a) __attribute__((always_inline)) {
        return _mm256_packs_epi32(raw(bits_of(a.low)), raw(bits_of(a.high)));
    };
    const __m256i signs = _mm256_permutevar8x32_epi32(_mm256_packs_epi16(halves(x), halves(y)),
                                                      _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    const auto corner = [&](const Order16& order) __attribute__((always_inline)) {
        const __m256i both =
            _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(order.bytes)));
        return _mm256_shuffle_epi8(signs,
                                   _mm256_srli_epi16(both, static_cast<int>(order.shift)) & _mm256_set1_epi8(15));
    };
    const __m256i a = corner(corners[0]), b = corner(corners[1]), c = corner(corners[2]);
    const __m256i above = _mm256_cmpgt_epi8(_mm256_min_epi8(a, _mm256_min_epi8(b, c)), _mm256_setzero_si256());
    const auto beside = static_cast<unsigned>(_mm256_movemask_epi8(above | (a & b & c)));
    return ~(beside | beside >> wide_lane_count) & 0xFFFFU;
}

#else

SMEAR_INLINE unsigned boxes_origin(const Float16& x, const Float16& y, const std::array<Order16, 3>& corners) {
    const auto beside = [&](const Float16& axis) __attribute__((always_inline)) {
#ifdef __SSE4_1__
        const auto packed = [](Float8 half) { return _mm_packs_epi32(__m128i(half.parts[0]), __m128i(half.parts[1])); };
        const __m128i signs = _mm_packs_epi16(packed(axis.low), packed(axis.high));
        const auto corner = [&](int k) { return _mm_shuffle_epi8(signs, corners[k].raw()); };
        const __m128i a = corner(0), b = corner(1), c = corner(2);
        const __m128i above = _mm_cmpgt_epi8(_mm_min_epi8(a, _mm_min_epi8(b, c)), _mm_setzero_si128());
        return static_cast<unsigned>(_mm_movemask_epi8(above | (a & b & c)));
#else
        const unsigned not_above = axis <= 0.0F, not_below = Float16(0.0F) <= axis;
        unsigned set = 0;
        for (std::uint32_t i = 0; i < wide_lane_count; ++i) {
            const unsigned own = 1U << corners[0][i] | 1U << corners[1][i] | 1U << corners[2][i];
            set |= ((own & not_above) == 0 || (own & not_below) == 0 ? 1U : 0U) << i;
        }
        return set;
#endif
    };
    return ~(beside(x) | beside(y)) & 0xFFFFU;
}

#endif
#endif

/// These comparisons give their lanes as bits already.
SMEAR_INLINE unsigned lanes_of(unsigned set) { return set; }
SMEAR_INLINE unsigned operator>=(const Float16& a, const Float16& b) { return b <= a; }

}  // namespace smear
