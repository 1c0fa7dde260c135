#pragma once

// Eight-wide SIMD types for floats and integers. Each intrinsic has a portable fallback beside it.

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#if defined(__AVX2__) && defined(__FMA__)
#define SMEAR_AVX2
#endif

#if defined(SMEAR_AVX2) && defined(__AVX512VL__) && defined(__AVX512DQ__)
#define SMEAR_AVX512
#endif

#define SMEAR_INLINE [[gnu::always_inline]] inline

namespace smear {

inline constexpr int lane_count = 8;
inline constexpr unsigned all_lanes = 0xFF;

/// Four floats, for corners of boxes and colours.
using Float4 = float __attribute__((vector_size(16)));

SMEAR_INLINE Float4 min(Float4 a, Float4 b) { return a < b ? a : b; }
SMEAR_INLINE Float4 max(Float4 a, Float4 b) { return a > b ? a : b; }

namespace lanes {

// Eight lanes are one register with AVX2, and two elsewhere. `SMEAR_LANEWISE` applies an expression to each.
#ifdef SMEAR_AVX2
inline constexpr int per_part = 8;
#define SMEAR_LANEWISE(Type, expression) \
    constexpr int p = 0;                 \
    return Type::from_parts(expression)
#else
inline constexpr int per_part = 4;
#define SMEAR_LANEWISE(Type, expression)                                                \
    const auto part = [&](int p) __attribute__((always_inline)) { return expression; }; \
    return Type::from_parts(part(0), part(1))
#endif
using Floats = float __attribute__((vector_size(4 * per_part)));
using Signed = std::int32_t __attribute__((vector_size(4 * per_part)));
using Unsigned = std::uint32_t __attribute__((vector_size(4 * per_part)));

}  // namespace lanes

/// Its size and alignment are the same for every instruction set, since kernels share their data.
template <class Scalar, class Part>
struct alignas(32) Lanes {
    static constexpr int per_part = lanes::per_part;
    Part parts[lane_count / per_part];

    struct __attribute__((packed, may_alias)) Loose {
        Part part;
    };

    Lanes() = default;
    /// Implicit, so that constants mix with lanes as they do with scalars.
    SMEAR_INLINE Lanes(Scalar value) {
        for (Part& part : parts) part = value - Part{};
    }
    template <class... Parts>
    SMEAR_INLINE static Lanes from_parts(Parts... each) {
        Lanes result;
        int p = 0;
        ((result.parts[p++] = each), ...);
        return result;
    }
    /// Any alignment will do, here and in `store`.
    SMEAR_INLINE static Lanes load(const void* from) { SMEAR_LANEWISE(Lanes, static_cast<const Loose*>(from)[p].part); }
    SMEAR_INLINE void store(void* to) const {
        for (int p = 0; p < lane_count / per_part; ++p) static_cast<Loose*>(to)[p].part = parts[p];
    }
    SMEAR_INLINE Scalar operator[](int lane) const { return parts[lane / per_part][lane % per_part]; }
    SMEAR_INLINE void set(int lane, Scalar value) { parts[lane / per_part][lane % per_part] = value; }

    // clang-format off
    SMEAR_INLINE friend Lanes operator+(Lanes a, Lanes b) { SMEAR_LANEWISE(Lanes, a.parts[p] + b.parts[p]); }
    SMEAR_INLINE friend Lanes operator-(Lanes a, Lanes b) { SMEAR_LANEWISE(Lanes, a.parts[p] - b.parts[p]); }
    SMEAR_INLINE friend Lanes operator*(Lanes a, Lanes b) { SMEAR_LANEWISE(Lanes, a.parts[p] * b.parts[p]); }
    // clang-format on
};

using Float8 = Lanes<float, lanes::Floats>;
using Uint8 = Lanes<std::uint32_t, lanes::Unsigned>;

/// True or false in each lane.
struct alignas(32) Mask8 {
    lanes::Signed parts[lane_count / lanes::per_part];

    template <class... Parts>
    SMEAR_INLINE static Mask8 from_parts(Parts... each) {
        return {{each...}};
    }
};

// clang-format off
SMEAR_INLINE Float8 operator/(Float8 a, Float8 b) { SMEAR_LANEWISE(Float8, a.parts[p] / b.parts[p]); }
SMEAR_INLINE Float8 operator-(Float8 a) { SMEAR_LANEWISE(Float8, -a.parts[p]); }
/// If either is NaN, these two give `b`.
SMEAR_INLINE Float8 min(Float8 a, Float8 b);
SMEAR_INLINE Float8 max(Float8 a, Float8 b);
SMEAR_INLINE Mask8 operator<(Float8 a, Float8 b) { SMEAR_LANEWISE(Mask8, a.parts[p] < b.parts[p]); }
SMEAR_INLINE Mask8 operator<=(Float8 a, Float8 b) { SMEAR_LANEWISE(Mask8, a.parts[p] <= b.parts[p]); }
SMEAR_INLINE Mask8 operator>(Float8 a, Float8 b) { return b < a; }
SMEAR_INLINE Mask8 operator>=(Float8 a, Float8 b) { return b <= a; }
SMEAR_INLINE Mask8 equal(Float8 a, Float8 b) { SMEAR_LANEWISE(Mask8, a.parts[p] == b.parts[p]); }

SMEAR_INLINE Uint8 operator&(Uint8 a, Uint8 b) { SMEAR_LANEWISE(Uint8, a.parts[p] & b.parts[p]); }
SMEAR_INLINE Uint8 operator|(Uint8 a, Uint8 b) { SMEAR_LANEWISE(Uint8, a.parts[p] | b.parts[p]); }
SMEAR_INLINE Uint8 operator^(Uint8 a, Uint8 b) { SMEAR_LANEWISE(Uint8, a.parts[p] ^ b.parts[p]); }
SMEAR_INLINE Uint8 operator<<(Uint8 a, unsigned bits) { SMEAR_LANEWISE(Uint8, a.parts[p] << bits); }
SMEAR_INLINE Uint8 operator>>(Uint8 a, unsigned bits) { SMEAR_LANEWISE(Uint8, a.parts[p] >> bits); }
SMEAR_INLINE Mask8 equal(Uint8 a, Uint8 b) { SMEAR_LANEWISE(Mask8, a.parts[p] == b.parts[p]); }
SMEAR_INLINE Mask8 operator<(Uint8 a, Uint8 b) { SMEAR_LANEWISE(Mask8, a.parts[p] < b.parts[p]); }

SMEAR_INLINE Mask8 operator&(Mask8 a, Mask8 b) { SMEAR_LANEWISE(Mask8, a.parts[p] & b.parts[p]); }
SMEAR_INLINE Mask8 operator|(Mask8 a, Mask8 b) { SMEAR_LANEWISE(Mask8, a.parts[p] | b.parts[p]); }
SMEAR_INLINE Mask8 operator^(Mask8 a, Mask8 b) { SMEAR_LANEWISE(Mask8, a.parts[p] ^ b.parts[p]); }
SMEAR_INLINE Mask8 operator~(Mask8 a) { SMEAR_LANEWISE(Mask8, ~a.parts[p]); }

SMEAR_INLINE Uint8 bits_of(Float8 a) { SMEAR_LANEWISE(Uint8, lanes::Unsigned(a.parts[p])); }
SMEAR_INLINE Float8 float_from_bits(Uint8 a) { SMEAR_LANEWISE(Float8, lanes::Floats(a.parts[p])); }
SMEAR_INLINE Uint8 bits_of(Mask8 a) { SMEAR_LANEWISE(Uint8, lanes::Unsigned(a.parts[p])); }
SMEAR_INLINE Mask8 mask_from_bits(Uint8 a) { SMEAR_LANEWISE(Mask8, lanes::Signed(a.parts[p])); }
/// For values below 2^31.
SMEAR_INLINE Float8 to_float(Uint8 a) {
    SMEAR_LANEWISE(Float8, __builtin_convertvector(lanes::Signed(a.parts[p]), lanes::Floats));
}
/// Truncates toward zero, for values from 0 to below 2^31.
SMEAR_INLINE Uint8 to_whole(Float8 a) {
    SMEAR_LANEWISE(Uint8, lanes::Unsigned(__builtin_convertvector(a.parts[p], lanes::Signed)));
}
SMEAR_INLINE Uint8 operator>>(Uint8 a, Uint8 bits) { SMEAR_LANEWISE(Uint8, a.parts[p] >> bits.parts[p]); }
SMEAR_INLINE Uint8 min(Uint8 a, Uint8 b) { SMEAR_LANEWISE(Uint8, a.parts[p] < b.parts[p] ? a.parts[p] : b.parts[p]); }
// clang-format on

namespace lanes {

/// For each lane mask, the indices of its set lanes in ascending order, one to a byte.
inline constexpr std::array<std::uint64_t, 256> packed_numbers = [] {
    std::array<std::uint64_t, 256> table{};
    for (unsigned set = 0; set < table.size(); ++set) {
        for (unsigned lane = lane_count; lane-- > 0;) {
            if ((set >> lane & 1) != 0) table[set] = table[set] << 8 | lane;
        }
    }
    return table;
}();

}  // namespace lanes

/// Lane i is `value(i)`.
template <class Vector, class Value>
inline Vector lane_by_lane(Value value) {
    decltype(value(0)) values[lane_count];
    for (int lane = 0; lane < lane_count; ++lane) values[lane] = value(lane);
    return Vector::load(values);
}

/// Lane i is the four bytes that start `stride` * `index[i]` bytes after `base`. Plain loads do it, since the gather
/// instruction is slow on AMD processors, and on Intel ones whose microcode mitigates Downfall.
template <int stride>
SMEAR_INLINE Uint8 gather_words(const void* base, Uint8 index) {
    const auto word = [&](int i) __attribute__((always_inline)) {
        std::uint32_t value = 0;
        std::memcpy(&value, static_cast<const char*>(base) + std::size_t{index[i]} * stride, sizeof value);
        return value;
    };
#ifdef SMEAR_AVX2
    return Uint8::from_parts(lanes::Unsigned{word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7)});
#else
    return lane_by_lane<Uint8>(word);
#endif
}

#ifdef SMEAR_AVX2

SMEAR_INLINE __m256 raw(Float8 a) { return a.parts[0]; }
SMEAR_INLINE __m256i raw(Uint8 a) { return __m256i(a.parts[0]); }
namespace lanes {
SMEAR_INLINE Float8 wrap(__m256 a) { return Float8::from_parts(a); }
SMEAR_INLINE Uint8 wrap(__m256i a) { return Uint8::from_parts(Unsigned(a)); }
}  // namespace lanes

SMEAR_INLINE Float8 min(Float8 a, Float8 b) { return lanes::wrap(_mm256_min_ps(raw(a), raw(b))); }
SMEAR_INLINE Float8 max(Float8 a, Float8 b) { return lanes::wrap(_mm256_max_ps(raw(a), raw(b))); }
SMEAR_INLINE Float8 sqrt(Float8 a) { return lanes::wrap(_mm256_sqrt_ps(raw(a))); }
SMEAR_INLINE Float8 floor(Float8 a) { return lanes::wrap(_mm256_floor_ps(raw(a))); }
/// Lane i of the four results is the four floats from `table[index[i]]` on.
SMEAR_INLINE std::array<Float8, 4> gather_fours(const float* table, Uint8 index) {
    const auto pair = [&](int i) __attribute__((always_inline)) {
        return _mm256_loadu2_m128(table + index[i + 4], table + index[i]);
    };
    const __m256 a = pair(0), b = pair(1), c = pair(2), d = pair(3), low_ab = _mm256_unpacklo_ps(a, b),
                 low_cd = _mm256_unpacklo_ps(c, d), high_ab = _mm256_unpackhi_ps(a, b),
                 high_cd = _mm256_unpackhi_ps(c, d);
    return {lanes::wrap(_mm256_shuffle_ps(low_ab, low_cd, 0x44)), lanes::wrap(_mm256_shuffle_ps(low_ab, low_cd, 0xEE)),
            lanes::wrap(_mm256_shuffle_ps(high_ab, high_cd, 0x44)),
            lanes::wrap(_mm256_shuffle_ps(high_ab, high_cd, 0xEE))};
}
/// a * b + c.
SMEAR_INLINE Float8 mul_add(Float8 a, Float8 b, Float8 c) {
    return lanes::wrap(_mm256_fmadd_ps(raw(a), raw(b), raw(c)));
}
SMEAR_INLINE Float8 select(Mask8 mask, Float8 a, Float8 b) {
    return lanes::wrap(_mm256_blendv_ps(raw(b), raw(a), __m256(mask.parts[0])));
}
/// Bit i is the top bit of lane i.
SMEAR_INLINE unsigned lanes_of(Mask8 mask) { return static_cast<unsigned>(_mm256_movemask_ps(__m256(mask.parts[0]))); }
/// Lane i of the result is the lane of `a` that the low three bits of `order[i]` name.
SMEAR_INLINE Uint8 permute(Uint8 a, Uint8 order) {
    return lanes::wrap(_mm256_permutevar8x32_epi32(raw(a), raw(order)));
}
/// Zero-extends eight bytes to eight lanes, lowest byte first.
SMEAR_INLINE Uint8 lanes_from_bytes(const std::uint64_t& bytes) {
    return lanes::wrap(_mm256_cvtepu8_epi32(_mm_loadu_si64(&bytes)));
}

/// The horizontal minimum, broadcast to all lanes.
SMEAR_INLINE Float8 reduce_min(Float8 a) {
    a = min(a, lanes::wrap(_mm256_permute_ps(raw(a), 0xB1)));
    a = min(a, lanes::wrap(_mm256_permute_ps(raw(a), 0x4E)));
    return min(a, lanes::wrap(_mm256_permute2f128_ps(raw(a), raw(a), 1)));
}

/// Lane i gets the sum of lanes 0 to i.
SMEAR_INLINE Float8 prefix_sum(Float8 a) {
    a = a + float_from_bits(lanes::wrap(_mm256_slli_si256(raw(bits_of(a)), 4)));
    a = a + float_from_bits(lanes::wrap(_mm256_slli_si256(raw(bits_of(a)), 8)));
    const __m256 halves = _mm256_permute_ps(raw(a), 0xFF);
    return a + lanes::wrap(_mm256_permute2f128_ps(halves, halves, 0x08));
}

SMEAR_INLINE Uint8 reverse_bits(Uint8 a) {
    const __m256i bytes =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
    const __m256i nibbles =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15));
    a = lanes::wrap(_mm256_shuffle_epi8(raw(a), bytes));
    return lanes::wrap(_mm256_shuffle_epi8(_mm256_slli_epi32(nibbles, 4), raw(a & 0x0F0F0F0FU))) |
           lanes::wrap(_mm256_shuffle_epi8(nibbles, raw((a >> 4) & 0x0F0F0F0FU)));
}

/// Lane i of row j becomes lane j of row i.
SMEAR_INLINE std::array<Float8, 8> transpose(const std::array<Float8, 8>& rows) {
    __m256 pairs[8], quads[8];
    std::array<Float8, 8> columns;
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += 2) {
        pairs[i] = _mm256_unpacklo_ps(raw(rows[i]), raw(rows[i + 1]));
        pairs[i + 1] = _mm256_unpackhi_ps(raw(rows[i]), raw(rows[i + 1]));
    }
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += 2) {
        const int from = (i & 4) + (i & 2) / 2;
        quads[i] = _mm256_shuffle_ps(pairs[from], pairs[from + 2], 0x44);
        quads[i + 1] = _mm256_shuffle_ps(pairs[from], pairs[from + 2], 0xEE);
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
        columns[i] = lanes::wrap(_mm256_permute2f128_ps(quads[i], quads[i + 4], 0x20));
        columns[i + 4] = lanes::wrap(_mm256_permute2f128_ps(quads[i], quads[i + 4], 0x31));
    }
    return columns;
}

#else

// clang-format off
SMEAR_INLINE Float8 min(Float8 a, Float8 b) { SMEAR_LANEWISE(Float8, min(a.parts[p], b.parts[p])); }
SMEAR_INLINE Float8 max(Float8 a, Float8 b) { SMEAR_LANEWISE(Float8, max(a.parts[p], b.parts[p])); }
SMEAR_INLINE Float8 mul_add(Float8 a, Float8 b, Float8 c) { return a * b + c; }
SMEAR_INLINE Float8 select(Mask8 mask, Float8 a, Float8 b) {
    SMEAR_LANEWISE(Float8, mask.parts[p] ? a.parts[p] : b.parts[p]);
}
// clang-format on

inline Float8 sqrt(Float8 a) {
    return lane_by_lane<Float8>([&](int i) { return std::sqrt(a[i]); });
}
inline Float8 floor(Float8 a) {
    return lane_by_lane<Float8>([&](int i) { return std::floor(a[i]); });
}
inline std::array<Float8, 4> gather_fours(const float* table, Uint8 index) {
    const auto column = [&](int k) { return lane_by_lane<Float8>([&](int i) { return table[index[i] + k]; }); };
    return {column(0), column(1), column(2), column(3)};
}
SMEAR_INLINE Uint8 permute(Uint8 a, Uint8 order) {
#ifdef __SSE4_1__
    const auto chosen_by = [&](lanes::Unsigned four) __attribute__((always_inline)) {
        const __m128i firsts = _mm_setr_epi8(0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12);
        const __m128i bytes = _mm_shuffle_epi8(__m128i((four & 3U) << 2), firsts) | _mm_set1_epi32(0x03020100);
        const auto from = [&](int half) { return __m128(_mm_shuffle_epi8(__m128i(a.parts[half]), bytes)); };
        return lanes::Unsigned(_mm_blendv_ps(from(0), from(1), __m128(four << 29)));
    };
    return Uint8::from_parts(chosen_by(order.parts[0]), chosen_by(order.parts[1]));
#else
    return lane_by_lane<Uint8>([&](int i) { return a[order[i] % lane_count]; });
#endif
}
SMEAR_INLINE Uint8 lanes_from_bytes(const std::uint64_t& bytes) {
#ifdef __SSE4_1__
    const __m128i all = _mm_loadu_si64(&bytes);
    return Uint8::from_parts(lanes::Unsigned(_mm_cvtepu8_epi32(all)),
                             lanes::Unsigned(_mm_cvtepu8_epi32(_mm_srli_si128(all, 4))));
#else
    return lane_by_lane<Uint8>([&](int i) { return std::uint32_t(bytes >> 8 * i & 0xFF); });
#endif
}

inline unsigned lanes_of(Mask8 mask) {
#if defined(__x86_64__)
    return static_cast<unsigned>(_mm_movemask_ps(__m128(mask.parts[0])) | _mm_movemask_ps(__m128(mask.parts[1])) << 4);
#else
    const lanes::Signed bits =
        (mask.parts[0] >> 31 & lanes::Signed{1, 2, 4, 8}) | (mask.parts[1] >> 31 & lanes::Signed{16, 32, 64, 128});
    return static_cast<unsigned>(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

inline Float8 reduce_min(Float8 a) {
    const Float4 halves = min(a.parts[0], a.parts[1]);
    return std::min(std::min(halves[0], halves[1]), std::min(halves[2], halves[3]));
}

inline Float8 prefix_sum(Float8 a) {
    return lane_by_lane<Float8>([&, sum = 0.0F](int i) mutable { return sum += a[i]; });
}

inline Uint8 reverse_bits(Uint8 a) {
    a = (a >> 16) | (a << 16);
    a = ((a >> 8) & 0x00FF00FFU) | ((a & 0x00FF00FFU) << 8);
    a = ((a >> 4) & 0x0F0F0F0FU) | ((a & 0x0F0F0F0FU) << 4);
    a = ((a >> 2) & 0x33333333U) | ((a & 0x33333333U) << 2);
    return ((a >> 1) & 0x55555555U) | ((a & 0x55555555U) << 1);
}

inline std::array<Float8, 8> transpose(const std::array<Float8, 8>& rows) {
    std::array<Float8, 8> columns;
    for (int i = 0; i < lane_count; ++i) columns[i] = lane_by_lane<Float8>([&](int j) { return rows[j][i]; });
    return columns;
}

#endif

/// The permutation that compacts the lanes in `set` to the front.
SMEAR_INLINE Uint8 packing_order(unsigned set) { return lanes_from_bytes(lanes::packed_numbers[set]); }

/// Stream compaction by a comparison's mask. It moves the true lanes of any vector to the front, and leaves the rest
/// unspecified.
class LaneCompactor {
public:
#ifdef SMEAR_AVX512
    SMEAR_INLINE static LaneCompactor at_most(Float8 a, Float8 b) {
        return LaneCompactor(_mm256_cmp_ps_mask(raw(a), raw(b), _CMP_LE_OQ));
    }
    SMEAR_INLINE static LaneCompactor alike(Uint8 a, Uint8 b) {
        return LaneCompactor(_mm256_cmpeq_epi32_mask(raw(a), raw(b)));
    }
    SMEAR_INLINE static LaneCompactor negative(Float8 a) {
        return LaneCompactor(_mm256_movepi32_mask(raw(bits_of(a))));
    }
    // The merging form is used because the zeroing form has a false dependency on its destination on Zen 4 and 5.
    SMEAR_INLINE Uint8 operator()(Uint8 a) const {
        return lanes::wrap(_mm256_mask_compress_epi32(raw(a), static_cast<__mmask8>(set_), raw(a)));
    }
#else
    SMEAR_INLINE static LaneCompactor at_most(Float8 a, Float8 b) { return LaneCompactor(lanes_of(a <= b)); }
    SMEAR_INLINE static LaneCompactor alike(Uint8 a, Uint8 b) { return LaneCompactor(lanes_of(equal(a, b))); }
    SMEAR_INLINE static LaneCompactor negative(Float8 a) { return LaneCompactor(lanes_of(mask_from_bits(bits_of(a)))); }
    SMEAR_INLINE Uint8 operator()(Uint8 a) const { return permute(a, order_); }
#endif
    SMEAR_INLINE Float8 operator()(Float8 a) const { return float_from_bits((*this)(bits_of(a))); }
    SMEAR_INLINE std::size_t count() const { return static_cast<std::size_t>(std::popcount(set_)); }

private:
    SMEAR_INLINE explicit LaneCompactor(unsigned set) : set_(set) {}

    unsigned set_;
#ifndef SMEAR_AVX512
    Uint8 order_ = packing_order(set_);
#endif
};

/// Sets flush-to-zero and denormals-are-zero on this thread while it lives: denormals can be a hundred times slower.
class FlushDenormals {
public:
#if defined(__x86_64__)
    FlushDenormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
    ~FlushDenormals() { _mm_setcsr(saved_); }

private:
    unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace smear
