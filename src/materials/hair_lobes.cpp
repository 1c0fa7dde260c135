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

struct Choice8 {
    Uint8 index;
    /// How far into that item's share the number fell, from 0 to 1.
    Float8 rest;
};

/// Lays the items' mean attenuations end to end, and finds the one at `place`.
template <class Item, std::size_t count>
SMEAR_INLINE Choice8 choose(const std::array<Item, count>& items, Float8 place) {
    Choice8 choice{0U, 0.0F};
    for (std::uint32_t i = 0; i < count; ++i) {
        const Float8 share = mean_of(items[i].attenuation);
        choice = select_each((place >= 0.0F) & (share > 0.0F), Choice8{i, min(place / share, 1.0F)}, choice);
        place = place - share;
    }
    return choice;
}

template <class Item, std::size_t count>
SMEAR_INLINE Item item_at(const std::array<Item, count>& items, Uint8 index) {
    Item item = items[0];
    for (std::uint32_t i = 1; i < count; ++i) item = select_each(equal(index, i), items[i], item);
    return item;
}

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
    const Float8 variance = max(longitudinal_variance(params.roughness), own.least_hair_spread),
                 coat_variance =
                     max(longitudinal_variance(params.roughness * (1.0F - own.hair_coat)), own.least_hair_spread);
    const SineCosine tilt = sine_cosine_of_turns(own.cuticle_tilt * (1.0F / 360));
    const auto part = [&](const SineCosine& shifted, Float8 own_variance) {
        const Float8 per_variance = 1.0F / own_variance;
        return Part{{}, {}, shifted, per_variance, per_variance / (1.0F - decay(per_variance * 2.0F))};
    };
    HairLobe lobe{frame,
                  {part(turned(view, tilt.doubled(), 1), coat_variance), part(turned(view, tilt, -1), variance * 0.25F),
                   part(turned(view, tilt.doubled().doubled(), -1), variance * 4.0F), part(view, variance * 4.0F)},
                  own.is_unresolved > 0.0F};

    const Float8 radial = max(own.radial_roughness, least_hair_roughness);
    // Chiang's equation 8, with the factor sqrt(pi / 8) that makes a Gaussian's deviation a logistic scale.
    const Float8 scale =
        mul_add(radial, mul_add(radial, 1.194F, 0.265F), twentieth_power(radial) * square(radial) * 5.372F) * 0.626657F;
    lobe.per_spread = 2 * pi_f / max(scale, own.least_hair_spread);
    const Float8 beyond = decay(lobe.per_spread * 0.5F);
    lobe.tail = beyond / (1.0F + beyond);
    lobe.peak = lobe.per_spread / mul_add(lobe.tail, -2.0F, 1.0F);

    // An offset, in radii, is the sine of the azimuth of the normal, which is +Z.
    const Float8 aside = frame.axes.bitangent.z, ahead = max(frame.axes.tangent.z, 0.0F),
                 met = aside / sqrt(max(mul_add(aside, aside, square(ahead)), 1e-30F));
    constexpr float step = 1.0F / offset_count;
    const Float8 first = select(lobe.is_far, abs(met) - floor(abs(met) * (1 / step)) * step, met);
    const Float8 eta = max(params.ior, 1.001F), per_slope = 1.0F / safe_sqrt(square(eta) - square(view.sine));
    const Rgb8 absorption = hair_absorption(params.albedo, own);
    for (std::size_t k = 0; k < lobe.offsets_in_use(); ++k) {
        const Float8 offset = select(lobe.is_far, first + step * static_cast<float>(k), first),
                     cosine = safe_sqrt(1.0F - square(offset)), inner_sine = offset * view.cosine * per_slope,
                     inner_cosine = safe_sqrt(1.0F - square(inner_sine));
        const Float8 reflected = min(fresnel_reflectance(view.cosine * cosine, eta), 0.9999F),
                     chord = 2.0F * inner_cosine * eta * per_slope;
        const Rgb8 kept{decay(absorption.x * chord), decay(absorption.y * chord), decay(absorption.z * chord)},
            once = kept * square(1.0F - reflected), again = kept * reflected;
        const std::array attenuations{Rgb8::all(reflected), once, once * again,
                                      once * again * again / (Rgb8::all(1.0F) - again)};
        const Float8 weight = select(lobe.is_far, Float8(step), k == 0 ? 1.0F : 0.0F),
                     mirror_azimuth = arc_tangent(offset, cosine) * (2 * turns_per_radian),
                     crossing = mul_add(arc_tangent(inner_sine, inner_cosine), 2 * turns_per_radian, 0.5F);
        for (std::size_t p = 0; p < lobe.parts.size(); ++p) {
            Part& each = lobe.parts[p];
            each.beams[k] = {attenuations[p] * weight, mirror_azimuth - crossing * static_cast<float>(p)};
            each.attenuation += each.beams[k].attenuation;
        }
    }
    lobe.per_total = 1.0F / mean_of(lobe.color());
    return lobe;
}

// That of d'Eon et al. (2011), in a form that neither overflows nor cancels.
SMEAR_INLINE Float8 HairLobe::longitudinal(const Part& part, const SineCosine& latitude) {
    const Float8 gap = square(latitude.sine + part.view.sine) + square(latitude.cosine - part.view.cosine);
    return scaled_bessel(latitude.cosine * part.view.cosine * part.per_variance) *
           decay(gap * part.per_variance * 0.5F) * part.height * turns_per_radian;
}

SMEAR_INLINE Float8 HairLobe::azimuthal(Float8 turns) const {
    const Float8 fall = decay(abs(turns - floor(turns + 0.5F)) * per_spread);
    return peak * fall / square(1.0F + fall);
}

BsdfValue HairLobe::evaluate(const Vec3x8& /*view*/, const Vec3x8& light) const {
    const Vec3x8 own = frame.axes.to_local(light);
    const SineCosine latitude{own.z, sqrt(mul_add(own.x, own.x, square(own.y)))};
    const Float8 azimuth = arc_tangent(own.y, own.x) * turns_per_radian;
    Rgb8 sum = parts.back().attenuation * longitudinal(parts.back(), latitude);
    for (const Part& part : std::span(parts).first(parts.size() - 1)) {
        Rgb8 around{};
        for (const Beam& beam : std::span(part.beams).first(offsets_in_use())) {
            Float8 density = azimuthal(azimuth - beam.azimuth);
            if (any(is_far)) density = select(is_far, (density + azimuthal(azimuth + beam.azimuth)) * 0.5F, density);
            around = mul_add(beam.attenuation, density, around);
        }
        sum = mul_add(around, longitudinal(part, latitude), sum);
    }
    return {sum, mean_of(sum) * per_total};
}

Float8 HairLobe::near_field_pdf(Uint8 offset, const SineCosine& latitude, Float8 azimuth) const {
    Float8 sum = 0.0F, total = 0.0F;
    for (const Part& part : parts) {
        const Beam beam = item_at(part.beams, offset);
        const Float8 share = mean_of(beam.attenuation),
                     around = &part == &parts.back() ? 1.0F : azimuthal(azimuth - beam.azimuth);
        sum = mul_add(share * around, longitudinal(part, latitude), sum);
        total = total + share;
    }
    return sum / total;
}

LobeSample HairLobe::sample(const Vec3x8& /*view*/, Point8 u, Float8 pick) const {
    const auto [crossings, rest] = choose(parts, pick / per_total);
    const Part part = item_at(parts, crossings);
    // The latitude is that of a von Mises-Fisher sample about the cone of mirror directions.
    const Float8 least = decay(part.per_variance * 2.0F),
                 drop =
                     min(-logarithm(max(mul_add(1.0F - u.x, 1.0F - least, least), 1e-30F)) / part.per_variance, 2.0F);
    const Float8 sine = mul_add(safe_sqrt(drop * (2.0F - drop)) * sine_cosine_of_turns(rest).cosine, part.view.cosine,
                                (drop - 1.0F) * part.view.sine);
    const SineCosine latitude{sine, safe_sqrt(1.0F - square(sine))};

    const Float8 folded = select(is_far, abs(mul_add(u.y, 2.0F, -1.0F)), u.y);
    const auto [offset, within] = choose(part.beams, folded * mean_of(part.attenuation));
    const Float8 share = min(max(mul_add(within, mul_add(tail, -2.0F, 1.0F), tail), 1e-7F), below_one),
                 azimuth = select(equal(crossings, static_cast<std::uint32_t>(parts.size() - 1)), within,
                                  logarithm(share / (1.0F - share)) / per_spread + item_at(part.beams, offset).azimuth);
    return {frame.direction(latitude, select(is_far & (u.y < 0.5F), -azimuth, azimuth)),
            ~Mask8{},
            {},
            any(is_far) ? select(is_far, near_field_pdf(offset, latitude, azimuth), 0.0F) : 0.0F};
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
