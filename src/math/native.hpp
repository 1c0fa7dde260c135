#pragma once

// Vectors as wide as the processor's registers: sixteen lanes with AVX-512, eight with AVX2 and four elsewhere. They
// are for loops over long columns of independent values, and have the compiler's own operators.

#include "math/simd.hpp"

namespace smear::native {

#if defined(SMEAR_AVX512)
inline constexpr std::size_t width = 16;
#elif defined(SMEAR_AVX2)
inline constexpr std::size_t width = 8;
#else
inline constexpr std::size_t width = 4;
#endif

using Floats = float __attribute__((vector_size(4 * width)));
/// Also the result of a comparison: -1 where it holds, and 0 elsewhere.
using Ints = std::int32_t __attribute__((vector_size(4 * width)));
using Words = std::uint32_t __attribute__((vector_size(4 * width)));

SMEAR_INLINE Floats all(float value) { return value - Floats{}; }
SMEAR_INLINE Floats load(const float* from) {
    Floats lanes;
    std::memcpy(&lanes, from, sizeof lanes);
    return lanes;
}
SMEAR_INLINE void store(float* to, Floats lanes) { std::memcpy(to, &lanes, sizeof lanes); }

SMEAR_INLINE Floats to_floats(Ints a) { return __builtin_convertvector(a, Floats); }
/// Truncates. What is out of range, or NaN, gives the least or the greatest integer.
SMEAR_INLINE Ints to_ints(Floats a) {
    constexpr float most = 0x1.fffffep30F;
    return __builtin_convertvector(a > -most ? (a < most ? a : all(most)) : all(-most), Ints);
}
SMEAR_INLINE Floats abs(Floats a) { return Floats(Words(a) & 0x7FFFFFFFU); }
SMEAR_INLINE Floats min(Floats a, Floats b) { return a < b ? a : b; }
SMEAR_INLINE Floats max(Floats a, Floats b) { return a > b ? a : b; }

#if defined(SMEAR_AVX512)

// The masked forms spare GCC 12 a false warning about the plain ones.
SMEAR_INLINE Floats floor(Floats a) { return _mm512_maskz_roundscale_ps(0xFFFF, a, _MM_FROUND_FLOOR); }
SMEAR_INLINE Floats sqrt(Floats a) { return _mm512_maskz_sqrt_ps(0xFFFF, a); }
SMEAR_INLINE Floats mul_add(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
SMEAR_INLINE bool any(Ints mask) { return _mm512_test_epi32_mask(__m512i(mask), __m512i(mask)) != 0; }

#elif defined(SMEAR_AVX2)

SMEAR_INLINE Floats floor(Floats a) { return _mm256_floor_ps(a); }
SMEAR_INLINE Floats sqrt(Floats a) { return _mm256_sqrt_ps(a); }
SMEAR_INLINE Floats mul_add(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
SMEAR_INLINE bool any(Ints mask) { return _mm256_movemask_ps(__m256(mask)) != 0; }

#else

inline Floats floor(Floats a) { return Floats{std::floor(a[0]), std::floor(a[1]), std::floor(a[2]), std::floor(a[3])}; }
inline Floats sqrt(Floats a) { return Floats{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])}; }
SMEAR_INLINE Floats mul_add(Floats a, Floats b, Floats c) { return a * b + c; }
SMEAR_INLINE bool any(Ints mask) { return (mask[0] | mask[1] | mask[2] | mask[3]) != 0; }

#endif

SMEAR_INLINE Floats lerp(Floats a, Floats b, Floats share) { return mul_add(b - a, share, a); }

}  // namespace smear::native
