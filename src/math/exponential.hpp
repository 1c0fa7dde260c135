#pragma once

// SIMD exp and log, by range reduction and a short series. They are accurate to a few ulps.

#include "math/wide.hpp"

namespace smear {

/// e to the power of -x, for x that is not negative. It is exactly 1 at 0, and 0 where no normal float holds it.
SMEAR_INLINE Float8 decay(Float8 x) {
    constexpr float most_halvings = 126;
    const Float8 halvings = min(x * std::numbers::log2e_v<float>, most_halvings), whole = floor(halvings + 0.5F);
    const Float8 rest = (whole - halvings) * std::numbers::ln2_v<float>;
    Float8 series = 1.0F / 720;
    for (const float term : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) series = mul_add(series, rest, term);
    return select(whole < most_halvings, series * float_from_bits((Uint8(127U) - to_whole(whole)) << 23), 0.0F);
}

/// The natural logarithm of a positive, normal float.
SMEAR_INLINE Float8 logarithm(Float8 x) {
    constexpr std::uint32_t root_of_half = 0x3F3504F3U, one = 0x3F800000U;
    const Uint8 shifted = bits_of(x) + (one - root_of_half);
    const Float8 near_one = float_from_bits((shifted & 0x007FFFFFU) + root_of_half);
    const Float8 t = (near_one - 1.0F) / (near_one + 1.0F), s = t * t;
    return mul_add(to_float(shifted >> 23) - 127.0F, std::numbers::ln2_v<float>,
                   t * mul_add(s, mul_add(s, mul_add(s, 2.0F / 7, 2.0F / 5), 2.0F / 3), 2.0F));
}

}  // namespace smear
