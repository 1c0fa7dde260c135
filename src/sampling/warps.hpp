#pragma once

// Warps from the unit square to other domains. They are continuous, and so preserve stratification.

#include "math/trigonometry.hpp"

namespace smear {

using Point8 = Vec2<Float8>;

/// The largest float below 1.
inline constexpr float below_one = 0x1.fffffep-1F;

/// Uniform on the unit disc (the concentric map of Shirley and Chiu 1997).
SMEAR_INLINE Point8 sample_disc(Point8 u) {
    const Float8 a = mul_add(u.x, 2.0F, -1.0F), b = mul_add(u.y, 2.0F, -1.0F);
    const Mask8 wide = abs(a) > abs(b);
    const Float8 radius = select(wide, a, b);
    const Float8 angle = select(equal(radius, 0.0F), 0.0F, select(wide, b, a) / radius) * (pi_f / 4);
    const auto [sine, cosine] = sine_cosine(angle);
    return {radius * select(wide, cosine, sine), radius * select(wide, sine, cosine)};
}

/// Uniform on the regular polygon whose corners lie on the unit circle, the first at `first_turn` turns from +X.
SMEAR_INLINE Point8 sample_polygon(Point8 u, float corners, float first_turn) {
    const Float8 side = floor(u.x * corners), along = u.x * corners - side, radius = sqrt(u.y);
    const SineCosine from = sine_cosine_of_turns(side / corners + first_turn),
                     to = sine_cosine_of_turns((side + 1.0F) / corners + first_turn);
    return {radius * mul_add(to.cosine - from.cosine, along, from.cosine),
            radius * mul_add(to.sine - from.sine, along, from.sine)};
}

/// About +Z, with pdf cos(theta) / pi (Malley's method).
SMEAR_INLINE Vec3x8 sample_cosine_hemisphere(Point8 u) {
    const auto [x, y] = sample_disc(u);
    return {x, y, safe_sqrt(1.0F - mul_add(x, x, y * y))};
}

/// Uniform on the cap of the unit sphere from z = 1 down to z = 1 - `height`. Its solid angle is 2 pi `height`.
SMEAR_INLINE Vec3x8 sample_cap(Point8 u, Float8 height) {
    const auto [x, y] = sample_disc(u);
    const Float8 drop = mul_add(x, x, y * y) * height;
    const Float8 stretch = safe_sqrt(height * (2.0F - drop));
    return {x * stretch, y * stretch, 1.0F - drop};
}

/// Uniform on the triangle (0,0), (1,0), (0,1) (Heitz 2019).
SMEAR_INLINE Point8 sample_triangle(Point8 u) {
    const Float8 shift = min(u.x, u.y) * 0.5F;
    return {u.x - shift, u.y - shift};
}

/// Samples a time, as a fraction of the exposure, from a trapezoidal shutter curve that takes `ramp` of the exposure to
/// open and as long to close.
SMEAR_INLINE Float8 sample_shutter(Float8 u, float ramp) {
    if (ramp == 0) return u;
    const Float8 area = min(u, 1.0F - u) * (1 - ramp);
    const Float8 from_end = select(area < ramp / 2, sqrt(area * (2 * ramp)), area + ramp / 2);
    return select(u < 0.5F, from_end, 1.0F - from_end);
}

inline constexpr float blackman_harris_radius = 1.5F;

/// Filter importance sampling: an offset along one axis from a pixel's centre, with the Blackman-Harris window as pdf.
Float8 sample_blackman_harris(Float8 u);

}  // namespace smear
