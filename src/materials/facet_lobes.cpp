#include "materials/facet_lobes.hpp"

#include "materials/glass_lobe.hpp"
#include "materials/specular_lobe.hpp"

namespace smear {
namespace {

SMEAR_INLINE Vec3x8 sample_facet(const Facets8& facets, const Vec3x8& view, Mask8 smooth, Point8 u) {
    const Vec3x8 up{0.0F, 0.0F, 1.0F};
    return any(~smooth) ? select(smooth, up, facets.sample(view, u)) : up;
}

}  // namespace

Rgb8 DielectricFresnel8::at(Float8 cosine) const {
    const Rgb8 white = Rgb8::all(1.0F),
               bare =
                   lerp(fresnel_0, white, select(is_exact, exact_fresnel_weight(cosine, eta), schlick_weight(cosine)));
    if (!any(film.weight > 0.0F)) return bare;
    // The tint fades as the film's reflectance rises from the bare one toward 1.
    Rgb8 coated = film_reflectance(cosine, film, {Rgb8::all(eta), {}});
    const Float8 plain = square((eta - 1.0F) / (eta + 1.0F));
    for (int c = 0; c < 3; ++c) {
        const Float8 tinted = min((1.0F - coated[c]) / (1.0F - plain), 1.0F) * (fresnel_0[c] / plain - 1.0F);
        coated[c] = select(plain > 1e-5F, min(mul_add(coated[c], tinted, coated[c]), 1.0F), coated[c]);
    }
    return select(film.weight > 0.0F, lerp(bare, coated, film.weight), bare);
}

Rgb8 MetalFresnel8::at(Float8 cosine) const {
    const Float8 weight = schlick_weight(cosine);
    Rgb8 bare = max_each(lerp(fresnel_0, fresnel_90, weight) - dip * (weight * cosine * (1.0F - cosine)), {});
    if (any(is_conductor)) bare = select(is_conductor, conductor_reflectance(cosine, index), bare);
    if (!any(film.weight > 0.0F)) return bare;
    return select(film.weight > 0.0F, lerp(bare, film_reflectance(cosine, film, index), film.weight), bare);
}

Float8 FacetLobe::albedo() const { return max(reflected * SpecularLobe::favour, SpecularLobe::least_share); }

Rgb8 FacetLobe::fresnel_at(Float8 cosine) const {
    Rgb8 sum = constant;
    if (const Mask8 lanes = max_of(dielectric_weight) > 0.0F; any(lanes))
        sum += select(lanes, dielectric.at(cosine) * dielectric_weight, Rgb8{});
    if (const Mask8 lanes = max_of(metal_weight) > 0.0F; any(lanes))
        sum += select(lanes, metal.at(cosine) * metal_weight, Rgb8{});
    return sum;
}

BsdfValue FacetLobe::evaluate(const Vec3x8& view, const Vec3x8& light) const {
    const Vec3x8 half = normalize(view + light);
    const Float8 pdf = facets.pdf_over_cosine(view, half) * 0.25F;
    return only_where(light.z > 0.0F, {fresnel_at(dot(view, half)) * (pdf * facets.unshadowed(view, light)), pdf});
}

LobeSample FacetLobe::sample(const Vec3x8& view, Point8 u, Float8 /*pick*/) const {
    const Vec3x8 light = mirror(view, sample_facet(facets, view, is_mirror, u));
    return {light, light.z > 0.0F, any(is_mirror) ? fresnel_at(view.z) : Rgb8{}};
}

Rgb8 FacetGlassLobe::reflectance_at(Float8 cosine) const {
    return select(refracted_cosine(cosine, fresnel.eta) > 0.0F, fresnel.at(cosine) * specular, Rgb8::all(1.0F));
}

BsdfValue FacetGlassLobe::evaluate(const Vec3x8& view, const Vec3x8& light) const {
    const GlassFacet8 facet = glass_facet(view, light, fresnel.eta);
    const Mask8 reflected = light.z > 0.0F;
    const Rgb8 reflectance = reflectance_at(facet.view_cosine),
               shares = select(reflected, reflectance, Rgb8::all(1.0F) - reflectance);
    const Float8 density = facets.pdf_over_cosine(view, facet.half) * facet.jacobian;
    return only_where(facet.is_valid,
                      {select(reflected, weight, tint) * shares * (density * facets.unshadowed(view, light)),
                       density * mean_of(shares)});
}

LobeSample FacetGlassLobe::sample(const Vec3x8& view, Point8 u, Float8 pick) const {
    const Vec3x8 half = sample_facet(facets, view, is_smooth, u);
    const Rgb8 reflectance = reflectance_at(dot(view, half));
    const Mask8 through = pick >= mean_of(reflectance);
    const Rgb8 shares = select(through, Rgb8::all(1.0F) - reflectance, reflectance);
    const Vec3x8 light = select(through, refract(view, half, fresnel.eta), mirror(view, half));
    return {light, ((through & (light.z < 0.0F)) | (~through & (light.z > 0.0F))) & (mean_of(shares) > 0.0F),
            select(through, tint, weight) * shares / mean_of(shares)};
}

}  // namespace smear
