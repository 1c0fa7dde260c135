#include "materials/facets.hpp"

#include "math/exponential.hpp"

namespace smear {
namespace {

constexpr float root_of_pi = 1.7724539F;

/// erfc(x) exp(x²), for x that is not negative (Abramowitz and Stegun 7.1.26).
SMEAR_INLINE Float8 scaled_erfc(Float8 x) {
    const Float8 t = 1.0F / mul_add(x, 0.3275911F, 1.0F);
    Float8 series = 1.061405429F;
    for (const float term : {-1.453152027F, 1.421413741F, -0.284496736F, 0.254829592F})
        series = mul_add(series, t, term);
    return series * t;
}

/// A slope of a Beckmann surface of unit roughness, as seen from that angle: its density is (cosine - x sine) exp(-x²).
Float8 sample_visible_slope(Float8 cosine, Float8 sine, Float8 u) {
    constexpr float steepest = 4;
    const auto below = [&](Float8 x) {
        const Float8 bell = decay(x * x), tail = bell * scaled_erfc(abs(x));
        return mul_add(select(x < 0.0F, tail, 2.0F - tail), cosine * root_of_pi, bell * sine);
    };
    Float8 low = -steepest, high = min(cosine / max(sine, 1e-6F), steepest), at_low = 0.0F, at_high = below(high);
    const Float8 wanted = at_high * u;
    for (int i = 0; i < 9; ++i) {
        const Float8 middle = (low + high) * 0.5F, at_middle = below(middle);
        const Mask8 is_above = at_middle < wanted;
        low = select(is_above, middle, low);
        at_low = select(is_above, at_middle, at_low);
        high = select(is_above, high, middle);
        at_high = select(is_above, at_high, at_middle);
    }
    return mul_add(high - low, (wanted - at_low) / max(at_high - at_low, 1e-30F), low);
}

/// One more than the Phong exponent that looks like that roughness.
SMEAR_INLINE Float8 phong_power(Float8 alpha) { return 2.0F / square(alpha) - 1.0F; }

}  // namespace

Float8 Facets8::masking(const Vec3x8& direction) const {
    const Vec3x8 own = turned(direction);
    const Float8 squared_slope = (square(own.x * along) + square(own.y * across)) / max(square(own.z), 1e-20F);
    const Float8 ggx = 2.0F / (1.0F + sqrt(1.0F + squared_slope));
    const Mask8 beckmann = has_bits(model, SurfaceModel::beckmann);
    if (!any(beckmann)) return ggx;
    const Float8 slope = max(sqrt(squared_slope), 0.1F), a = 1.0F / slope;
    return select(beckmann, 1.0F / mul_add(decay(a * a), (slope * (1 / root_of_pi) - scaled_erfc(a)) * 0.5F, 1.0F),
                  ggx);
}

Float8 Facets8::pdf_over_cosine(const Vec3x8& view, const Vec3x8& half) const {
    const Vec3x8 own = turned(half);
    const Float8 stretched = square(own.x / along) + square(own.y / across), upright = max(square(own.z), 1e-12F),
                 visible = masking(view) / (view.z * along * across * pi_f);
    Float8 pdf = visible / square(stretched + upright);
    if (const Mask8 lanes = has_bits(model, SurfaceModel::beckmann); any(lanes))
        pdf = select(lanes, visible * decay(stretched / upright) / square(upright), pdf);
    if (const Mask8 lanes = has_bits(model, SurfaceModel::ashikhmin_shirley); any(lanes)) {
        const Float8 x = phong_power(along), y = phong_power(across), level = square(own.x) + square(own.y);
        // -log(cos²) / sin², by its series where the logarithm would lose its digits.
        const Float8 growth = select(level < 1e-2F, mul_add(level, 0.5F, 1.0F), -logarithm(upright) / level);
        const Float8 falloff = decay(((x - 1.0F) * square(own.x) + (y - 1.0F) * square(own.y)) * growth * 0.5F);
        pdf = select(lanes, sqrt(x * y) * falloff / (2 * pi_f * max(dot(view, half), 1e-6F)), pdf);
    }
    return pdf;
}

Float8 Facets8::unshadowed(const Vec3x8& view, const Vec3x8& light) const {
    Float8 share = masking(light);
    if (any(is_correlated)) share = select(is_correlated, correlated_shadowing(masking(view), share), share);
    return select(has_bits(model, SurfaceModel::ashikhmin_shirley), min(abs(light.z) / view.z, 1.0F), share);
}

Vec3x8 Facets8::sample(const Vec3x8& view, Point8 u) const {
    const Vec3x8 own = turned(view), seen = normalize(Vec3x8{own.x * along, own.y * across, own.z});
    Vec3x8 half = sample_cap(u, 1.0F + seen.z) + seen;
    if (const Mask8 lanes = has_bits(model, SurfaceModel::beckmann); any(lanes)) {
        const Float8 sine = sqrt(square(seen.x) + square(seen.y));
        const Float8 x = select(sine > 1e-6F, seen.x / sine, 1.0F), y = select(sine > 1e-6F, seen.y / sine, 0.0F),
                     ahead = sample_visible_slope(seen.z, sine, u.x), aside = sample_visible_slope(1.0F, 0.0F, u.y);
        half = select(lanes, Vec3x8{aside * y - ahead * x, -(ahead * y + aside * x), 1.0F}, half);
    }
    half = normalize(Vec3x8{half.x * along, half.y * across, max(half.z, 1e-12F)});
    if (const Mask8 lanes = has_bits(model, SurfaceModel::ashikhmin_shirley); any(lanes)) {
        const SineCosine turn = sine_cosine_of_turns(u.y);
        const Float8 x = turn.cosine / sqrt(phong_power(along)), y = turn.sine / sqrt(phong_power(across)),
                     per_power = x * x + y * y, drop = -logarithm(1.0F - u.x) * per_power, cosine = decay(drop);
        const Float8 scale =
            safe_sqrt(select(drop < 1e-2F, 2.0F * drop * (1.0F - drop), 1.0F - square(cosine)) / per_power);
        half = select(lanes, Vec3x8{x * scale, y * scale, cosine}, half);
    }
    return {half.x * tangent.x - half.y * tangent.y, mul_add(half.x, tangent.y, half.y * tangent.x), half.z};
}

}  // namespace smear
