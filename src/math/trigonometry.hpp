#pragma once

// SIMD trigonometry, by range reduction and Taylor series. It is accurate to a few ulps.

#include "math/wide.hpp"

namespace smear {

struct SineCosine {
    Float8 sine;
    Float8 cosine;

    SMEAR_INLINE SineCosine doubled() const { return {2.0F * sine * cosine, (cosine - sine) * (cosine + sine)}; }
};

/// For angles within 45 degrees of zero.
SMEAR_INLINE SineCosine sine_cosine(Float8 angle) {
    const Float8 s = angle * angle;
    return {angle * mul_add(s, mul_add(s, mul_add(s, mul_add(s, 1.0F / 362880, -1.0F / 5040), 1.0F / 120), -1.0F / 6),
                            1.0F),
            mul_add(s, mul_add(s, mul_add(s, mul_add(s, 1.0F / 40320, -1.0F / 720), 1.0F / 24), -0.5F), 1.0F)};
}

/// The sine and cosine of 2 pi `turns`, for any `turns`.
SMEAR_INLINE SineCosine sine_cosine_of_turns(Float8 turns) {
    const Float8 part = turns - floor(turns), quarters = floor(mul_add(part, 4.0F, 0.5F));
    const auto [sine, cosine] = sine_cosine(mul_add(quarters, -0.25F, part) * (2 * pi_f));
    const Uint8 quarter = to_whole(max(quarters, 0.0F));
    const Mask8 swapped = has_bits(quarter, 1U);
    return {flip_sign(select(swapped, cosine, sine), float_from_bits(quarter << 30)),
            flip_sign(select(swapped, sine, cosine), float_from_bits((quarter + 1U) << 30))};
}

/// As `std::atan2`, for finite arguments.
SMEAR_INLINE Float8 arc_tangent(Float8 y, Float8 x) {
    constexpr float tangent_of_sixteenth_turn = 0.41421356F;
    const Float8 low = min(abs(x), abs(y)), high = max(abs(x), abs(y));
    const Mask8 from_diagonal = low > high * tangent_of_sixteenth_turn;
    const Float8 t =
        select(high > 0.0F, select(from_diagonal, low - high, low) / select(from_diagonal, low + high, high), 0.0F);
    const Float8 s = -(t * t), s2 = s * s;
    const auto two_terms = [&](float power) { return mul_add(s, 1 / (power + 2), 1 / power); };
    const Float8 series =
        mul_add(s2 * s2, mul_add(s2, two_terms(13), two_terms(9)), mul_add(s2, two_terms(5), two_terms(1)));
    Float8 angle = mul_add(t, series, select(from_diagonal, Float8(pi_f / 4), 0.0F));
    angle = select(abs(y) > abs(x), pi_f / 2 - angle, angle);
    return flip_sign(select(x < 0.0F, pi_f - angle, angle), y);
}

}  // namespace smear
