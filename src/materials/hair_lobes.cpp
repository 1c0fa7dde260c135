#include "materials/hair_lobes.hpp"

#include "materials/microfacet.hpp"
#include "math/exponential.hpp"

namespace smear {
namespace {

constexpr float turns_per_radian = 1 / (2 * pi_f);
/// Floats cannot resolve a narrower lobe.
constexpr float least_hair_roughness = 0.01F;

/// By Horner's rule, from the highest coefficient down.
SMEAR_INLINE Float8 polynomial(Float8 x, std::initializer_list<float> coefficients) {
    Float8 sum = 0.0F;
    for (const float coefficient : coefficients) sum = mul_add(sum, x, coefficient);
    return sum;
}

/// I0(x) / exp(x), by Abramowitz and Stegun's formulas 9.8.1 and 9.8.2.
SMEAR_INLINE Float8 scaled_bessel(Float8 x) {
    const Float8 per_x = 1.0F / x;
    const Float8 near = polynomial(square(x * (1 / 3.75F)),
                                   {0.0045813F, 0.0360768F, 0.2659732F, 1.2067492F, 3.0899424F, 3.5156229F, 1.0F}),
                 far = polynomial(per_x * 3.75F, {0.00392377F, -0.01647633F, 0.02635537F, -0.02057706F, 0.00916281F,
                                                  -0.00157565F, 0.00225319F, 0.01328592F, 0.39894228F});
    return select(x < 3.75F, near * decay(x), far * sqrt(per_x));
}

SMEAR_INLINE Float8 twentieth_power(Float8 x) {
    const Float8 fifth = square(square(x)) * x;
    return square(square(fifth));
}

/// Chiang's equation 7.
SMEAR_INLINE Float8 longitudinal_variance(Float8 roughness) {
    roughness = max(roughness, least_hair_roughness);
    return square(mul_add(roughness, mul_add(roughness, 0.812F, 0.726F), twentieth_power(roughness) * 3.7F));
}

/// Per radius. The colour's part is Chiang's equation 9, and the pigments' coefficients are Blender's.
Rgb8 hair_absorption(const Rgb8& color, const ExtendedParams8& own) {
    const Float8 per_scale =
                     1.0F / polynomial(own.radial_roughness, {0.245F, 5.574F, -10.73F, 2.532F, -0.215F, 5.969F}),
                 pigment = -logarithm(max(1.0F - own.melanin, 1e-4F));
    constexpr Rgb eumelanin{0.506F, 0.841F, 1.653F}, pheomelanin{0.343F, 0.733F, 1.924F};
    Rgb8 sum = own.absorption + lerp(broadcast(eumelanin), broadcast(pheomelanin), own.melanin_redness) * pigment;
    for (int c = 0; c < 3; ++c) sum[c] = max(sum[c] + square(logarithm(max(color[c], 1e-30F)) * per_scale), 0.0F);
    return sum;
}

SMEAR_INLINE SineCosine turned(const SineCosine& angle, const SineCosine& by, float sign) {
    return {mul_add(angle.sine, by.cosine, angle.cosine * by.sine * sign),
            abs(mul_add(angle.cosine, by.cosine, angle.sine * by.sine * -sign))};
}

SMEAR_INLINE Float8 arc_sine(Float8 sine) { return arc_tangent(sine, safe_sqrt(1.0F - square(sine))); }

SMEAR_INLINE Float8 tangent_of(Float8 angle) {
    const auto [sine, cosine] = sine_cosine_of_turns(angle * turns_per_radian);
    return sine / cosine;
}

/// A Cauchy distribution about 0, cut off to an interval.
struct TrimmedCauchy8 {
    Float8 width;
    /// The arc tangents of the interval's ends over `width`.
    Float8 low;
    Float8 high;

    TrimmedCauchy8(Float8 scale, Float8 start, Float8 end)
        : width(scale), low(arc_tangent(start, scale)), high(arc_tangent(end, scale)) {}

    [[nodiscard]] Float8 pdf(Float8 x) const { return width / (mul_add(x, x, square(width)) * (high - low)); }
    [[nodiscard]] Float8 sample(Float8 u) const { return width * tangent_of(mul_add(high - low, u, low)); }
};

TrimmedCauchy8 latitudes_of(const FibreLobe& lobe) { return {lobe.along, -pi_f / 2 - lobe.peak, pi_f / 2 - lobe.peak}; }
TrimmedCauchy8 azimuths_behind(const FibreLobe& lobe) { return {lobe.around, -pi_f / 2, pi_f / 2}; }

}  // namespace

FibreFrame8 FibreFrame8::of(const Vec3x8& tangent, const Vec3x8& view) {
    Vec3x8 along = safe_normalize(tangent);
    along = select(is_finite(along.x + along.y + along.z), along, Vec3x8{1.0F, 0.0F, 0.0F});
    const Vec3x8 side = cross(along, view);
    const Float8 cosine = length(side);
    const Vec3x8 second = select(cosine > 1e-6F, side / cosine, basis_around(along).tangent);
    return {{cross(second, along), second, along}, {dot(along, view), cosine}};
}

Vec3x8 FibreFrame8::direction(const SineCosine& latitude, Float8 azimuth) const {
    const SineCosine around = sine_cosine_of_turns(azimuth);
    return axes.to_world({latitude.cosine * around.cosine, latitude.cosine * around.sine, latitude.sine});
}

HairLobe HairLobe::of(const BsdfParams8& params, const FibreFrame8& frame) {
    const ExtendedParams8& own = *params.extended;
    const SineCosine& view = frame.view;
    // The azimuths of the normal, which is +Z, and of the refracted ray against that normal.
    const Float8 outer = arc_tangent(frame.axes.bitangent.z, max(frame.axes.tangent.z, 0.0F)) * turns_per_radian;
    const SineCosine normal = sine_cosine_of_turns(outer);
    const Float8 eta = max(params.ior, 1.001F), inner_slope = safe_sqrt(square(eta) - square(view.sine)),
                 inner_sine = normal.sine * view.cosine / inner_slope, inner = arc_sine(inner_sine) * turns_per_radian;
    const Float8 reflected = min(fresnel_reflectance(view.cosine * normal.cosine, eta), 0.9999F),
                 chord = 2.0F * safe_sqrt(1.0F - square(inner_sine)) * eta / inner_slope;
    const Rgb8 absorption = hair_absorption(params.albedo, own);
    const Rgb8 kept{decay(absorption.x * chord), decay(absorption.y * chord), decay(absorption.z * chord)},
        once = kept * square(1.0F - reflected), again = kept * reflected;

    const Float8 variance = max(longitudinal_variance(params.roughness), own.least_hair_spread),
                 coat_variance =
                     max(longitudinal_variance(params.roughness * (1.0F - own.hair_coat)), own.least_hair_spread);
    const SineCosine tilt = sine_cosine_of_turns(own.cuticle_tilt * (1.0F / 360));
    const auto part = [&](const Rgb8& attenuation, const SineCosine& shifted, Float8 own_variance, float crossings) {
        const Float8 per_variance = 1.0F / own_variance;
        return Part{attenuation,
                    mean_of(attenuation),
                    shifted,
                    per_variance,
                    per_variance / (1.0F - decay(per_variance * 2.0F)),
                    outer * 2.0F - mul_add(inner, 2.0F, 0.5F) * crossings};
    };
    const Float8 radial = max(own.radial_roughness, least_hair_roughness);
    // Chiang's equation 8, with the factor sqrt(pi / 8) that makes a Gaussian's deviation a logistic scale.
    const Float8 scale =
        mul_add(radial, mul_add(radial, 1.194F, 0.265F), twentieth_power(radial) * square(radial) * 5.372F) * 0.626657F;
    HairLobe lobe{frame,
                  {part(Rgb8::all(reflected), turned(view, tilt.doubled(), 1), coat_variance, 0),
                   part(once, turned(view, tilt, -1), variance * 0.25F, 1),
                   part(once * again, turned(view, tilt.doubled().doubled(), -1), variance * 4.0F, 2),
                   part(once * again * again / (Rgb8::all(1.0F) - again), view, variance * 4.0F, 3)},
                  max(scale, own.least_hair_spread) * turns_per_radian};
    const Float8 beyond = decay(0.5F / lobe.spread);
    lobe.tail = beyond / (1.0F + beyond);
    const Float8 per_total = 1.0F / (reflected + lobe.parts[1].chance + lobe.parts[2].chance + lobe.parts[3].chance);
    for (Part& each : lobe.parts) each.chance = each.chance * per_total;
    return lobe;
}

BsdfValue HairLobe::evaluate(const Vec3x8& /*view*/, const Vec3x8& light) const {
    const Vec3x8 own = frame.axes.to_local(light);
    const Float8 cosine = sqrt(mul_add(own.x, own.x, square(own.y))),
                 azimuth = arc_tangent(own.y, own.x) * turns_per_radian, per_spread = 1.0F / spread,
                 peak = per_spread / mul_add(tail, -2.0F, 1.0F);
    BsdfValue sum{Rgb8::all(0.0F), 0.0F};
    for (const Part& part : parts) {
        // The longitudinal distribution of d'Eon et al. (2011), in a form that neither overflows nor cancels.
        const Float8 gap = mul_add(own.z + part.view.sine, own.z + part.view.sine, square(cosine - part.view.cosine));
        Float8 density = scaled_bessel(cosine * part.view.cosine * part.per_variance) *
                         decay(gap * part.per_variance * 0.5F) * part.height * turns_per_radian;
        if (&part != &parts.back()) {
            const Float8 turns = azimuth - part.azimuth, fall = decay(abs(turns - floor(turns + 0.5F)) * per_spread);
            density = density * peak * fall / square(1.0F + fall);
        }
        sum = {mul_add(part.attenuation, density, sum.value), mul_add(part.chance, density, sum.pdf)};
    }
    return sum;
}

LobeSample HairLobe::sample(const Vec3x8& /*view*/, Point8 u, Float8 pick) const {
    Part chosen = parts[0];
    Float8 start = 0.0F, before = 0.0F;
    Mask8 is_reached{};
    for (std::size_t i = 1; i < parts.size(); ++i) {
        before = before + parts[i - 1].chance;
        is_reached = (pick >= before) & (parts[i].chance > 0.0F);
        const auto take = [&](Float8& to, Float8 from) { to = select(is_reached, from, to); };
        take(start, before);
        take(chosen.chance, parts[i].chance);
        take(chosen.view.sine, parts[i].view.sine);
        take(chosen.view.cosine, parts[i].view.cosine);
        take(chosen.per_variance, parts[i].per_variance);
        take(chosen.azimuth, parts[i].azimuth);
    }
    // The latitude is that of a von Mises-Fisher sample about the cone of mirror directions.
    const Float8 least = decay(chosen.per_variance * 2.0F), rest = min((pick - start) / chosen.chance, 1.0F),
                 drop =
                     min(-logarithm(max(mul_add(1.0F - u.x, 1.0F - least, least), 1e-30F)) / chosen.per_variance, 2.0F);
    const Float8 sine = mul_add(safe_sqrt(drop * (2.0F - drop)) * sine_cosine_of_turns(rest).cosine, chosen.view.cosine,
                                (drop - 1.0F) * chosen.view.sine);
    const Float8 share = min(max(mul_add(u.y, mul_add(tail, -2.0F, 1.0F), tail), 1e-7F), below_one),
                 azimuth = select(is_reached, u.y, mul_add(logarithm(share / (1.0F - share)), spread, chosen.azimuth));
    return {frame.direction({sine, safe_sqrt(1.0F - square(sine))}, azimuth), ~Mask8{}};
}

FibreLobe FibreLobe::of(const BsdfParams8& params, const FibreFrame8& frame) {
    const ExtendedParams8& own = *params.extended;
    return {frame,
            params.albedo,
            has_bits(own.model, SurfaceModel::hair_transmission),
            -arc_tangent(frame.view.sine, frame.view.cosine) - own.cuticle_tilt * (pi_f / 90),
            max(params.roughness, least_hair_roughness) * 2.0F,
            max(own.radial_roughness, least_hair_roughness)};
}

BsdfValue FibreLobe::evaluate(const Vec3x8& /*view*/, const Vec3x8& light) const {
    const Vec3x8 own = frame.axes.to_local(light);
    const Float8 cosine = sqrt(mul_add(own.x, own.x, square(own.y))),
                 azimuth = arc_tangent(abs(own.y), select(transmits, -own.x, own.x));
    const Float8 ahead = sine_cosine_of_turns(azimuth / around * (turns_per_radian / 2)).cosine * 0.25F / around;
    const Float8 pdf = latitudes_of(*this).pdf(arc_tangent(own.z, cosine) - peak) *
                       select(transmits, azimuths_behind(*this).pdf(azimuth), ahead) / max(cosine, 1e-3F);
    return only_where(azimuth < select(transmits, Float8(0.5F), around) * pi_f, {color * pdf, pdf});
}

LobeSample FibreLobe::sample(const Vec3x8& /*view*/, Point8 u, Float8 /*pick*/) const {
    const Float8 azimuth = select(transmits, azimuths_behind(*this).sample(u.y) + pi_f,
                                  arc_sine(mul_add(u.y, 2.0F, -1.0F)) * around * 2.0F),
                 latitude = latitudes_of(*this).sample(u.x) + peak;
    return {frame.direction(sine_cosine_of_turns(latitude * turns_per_radian), azimuth * turns_per_radian), ~Mask8{}};
}

}  // namespace smear
