#include "materials/principled.hpp"

#include "materials/albedo_tables.hpp"

#include "materials/extended_closures.hpp"

namespace smear {
namespace {

/// The `shift` for `shifted_reflectance`, which turns the plain F0 into the tinted one.
Rgb8 reflectance_shift(const BsdfParams8& params) {
    const Float8 f0 = untinted_f0(params);
    return select(has_bits(params.flags, MaterialRow::tinted), (tinted_f0(params) - Rgb8::all(f0)) / (1.0F - f0),
                  Rgb8::all(0.0F));
}

/// The reflectance of a thin dielectric slab, with all internal reflections: 2R / (1 + R).
Rgb8 thin_slab_reflectance(const BsdfParams8& params, Float8 cosine) {
    const Float8 plain = fresnel_reflectance(cosine, max(params.ior, 1.0F / params.ior));
    const auto slab = [](Float8 face) { return face * 2.0F / (face + 1.0F); };
    if (!any(params.has(MaterialRow::tinted))) return Rgb8::all(slab(plain));
    const Rgb8 shift = reflectance_shift(params);
    return {slab(shifted_reflectance(plain, shift.x)), slab(shifted_reflectance(plain, shift.y)),
            slab(shifted_reflectance(plain, shift.z))};
}

/// Adds the clearcoat and then the sheen in `lanes`, and returns the fraction of light that reaches the base.
Float8 add_top_layers(const BsdfParams8& params, const LocalView8& local, Mask8 lanes, Closures& closures) {
    const Layers8& layers = params.layers;
    Float8 left = 1.0F;
    if (const Mask8 coated = lanes & (layers.clearcoat > 0.0F); any(coated)) {
        const ClearcoatLobe coat = clearcoat_of(params, local, 1.5F, 1.0F, coated);
        closures.add(coated, coat);
        left = max(left - coat.reflected, 0.0F);
    }
    if (const Mask8 downy = lanes & (max_of(layers.sheen) > 0.0F); any(downy)) {
        const SheenLobe sheen = sheen_of(layers, left, local.view.z, downy);
        closures.add(downy, sheen);
        left = max(left - sheen.reflected, 0.0F);
    }
    return left;
}

/// Sets the opaque base in `lanes`: a blend, by `metallic`, of a conductor and a dielectric specular layer over a
/// diffuse lobe, which gets what that layer does not reflect. All of it is scaled by `share`, and the dielectric part
/// by `opaque` too.
SMEAR_INLINE void add_opaque_base(const BsdfParams8& params, const EnergyCompensation& facets, Float8 cosine,
                                  Float8 share, Float8 opaque, Mask8 lanes, DiffuseLobe& diffuse,
                                  SpecularLobe& specular) {
    // Under exact Fresnel, `specular` lowers the index, where it would scale the whole lobe.
    const Mask8 exact = lanes & has_bits(params.flags, MaterialRow::as_blender);
    const Rgb8 film = tinted_f0(params) * select(exact, params.layers.specular, 1.0F),
               strength = facets.gain(film) * select(exact, 1.0F, params.layers.specular);
    const Rgb8 color = facet_color(params), metal = facets.gain(color);
    specular.fresnel_0 =
        select(lanes, lerp(film * strength * opaque, color * metal, params.metallic) * share, specular.fresnel_0);
    specular.fresnel_90 = select(lanes, lerp(strength * opaque, metal, params.metallic) * share, specular.fresnel_90);
    Float8 reflected = facets.albedo(max_of(film), 1.0F);
    if (any(exact)) {
        const Float8 rise = 1.0F - max_of(film);
        const Float8 eta = highlight_ior(params);
        specular.eta = sided_ior(params, eta);
        specular.exact_rise = select(exact, rise * min_of(strength) * opaque * (1.0F - params.metallic) * share, 0.0F);
        const Float8 bias = exact_fresnel_bias(cosine, params.roughness, eta, exact);
        reflected = select(exact, mul_add(rise, bias - facets.once.bias, reflected), reflected);
    }
    const Float8 left = (1.0F - params.metallic) * max(1.0F - max_of(strength) * reflected, 0.0F);
    diffuse.color = select(lanes, params.albedo * (left * share * opaque), diffuse.color);
}

/// Adds a transmissive dielectric of weight `share` in `lanes`. A thin sheet's reflection is added to `reflection`.
void add_glass(const BsdfParams8& params, const LocalView8& local, const EnergyCompensation& facets, Float8 share,
               Float8 specular, Mask8 lanes, SpecularLobe& reflection, Closures& closures) {
    const Float8 cosine = local.view.z;
    const Mask8 thin = lanes & has_bits(params.flags, MaterialRow::thin);
    if (any(thin)) {
        const Rgb8 pane = thin_slab_reflectance(params, cosine) * specular;
        const Float8 gain = share * facets.gain(1.0F);
        const Rgb8 reflected = select(thin, pane * gain, Rgb8::all(0.0F));
        reflection.fresnel_0 = reflection.fresnel_0 + reflected;
        reflection.fresnel_90 = reflection.fresnel_90 + reflected;
        if (const Mask8 rough = thin & has_bits(params.flags, MaterialRow::clear); any(rough))
            closures.add(rough, ThinTransmissionLobe{params.albedo * ((1.0F - max_of(pane)) * gain), reflection.alpha,
                                                     reflection.is_correlated});
    }
    const Mask8 solid = lanes & ~thin;
    if (!any(solid)) return;
    const Float8 alpha = reflection.alpha, eta = select(local.facing.outside, params.ior, 1.0F / params.ior);
    const Mask8 smooth = (alpha <= least_alpha) | (abs(eta - 1.0F) < least_index_step);
    const auto [refracted, reflected] =
        glass_weights(params, cosine, params.roughness, eta, specular, share, solid & ~smooth);
    GlassLobe& glass =
        closures
            .add(solid, GlassLobe{refracted, reflected, specular, alpha, eta, smooth, share, reflection.is_correlated})
            .lobe;
    if (any(has_bits(params.flags, MaterialRow::tinted))) glass.shift = reflectance_shift(params);
}

}  // namespace

void add_closures(const BsdfParams8& params, const LocalView8& local, Mask8 active, Closures& closures) {
    const auto is = [&](MaterialKind kind) { return active & params.is(kind); };
    const Layers8& layers = params.layers;
    // In Blender's model, a base with no highlight and nothing over it is Lambertian.
    const Mask8 bare = active & params.is_dull() & (max_of(layers.sheen) <= 0.0F);
    const Mask8 principled = is(MaterialKind::principled) & ~bare;
    const Mask8 matte = is(MaterialKind::lambertian) | is(MaterialKind::shadow_catcher) | bare;
    Closure<DiffuseLobe>& diffuse = closures.add(matte | principled, DiffuseLobe{params.albedo});
    if (!any(active & ~matte)) return;

    const Mask8 metal = is(MaterialKind::metal), dielectric = is(MaterialKind::dielectric),
                plain = metal | (dielectric & has_bits(params.flags, MaterialRow::thin));
    const Float8 alpha = ggx_alpha(params.roughness);
    // The lanes that may have more than one lobe.
    const Mask8 several = principled | (plain & has_bits(params.flags, MaterialRow::clear));
    const Mask8 exact = params.has(MaterialRow::as_blender),
                mirrors = (plain | (principled & exact)) & (alpha <= least_alpha),
                faceted = several | (plain & ~mirrors & params.multiscatter());
    const EnergyCompensation facets =
        any(faceted) ? EnergyCompensation(local.view.z, params.roughness, params, faceted) : EnergyCompensation();
    const Rgb8 color = select(metal, params.albedo * facets.gain(params.albedo), Rgb8::all(0.0F));
    Closure<SpecularLobe>& specular =
        closures.add(plain | principled, SpecularLobe{color, color, alpha, mirrors, 1.0F, exact});
    if (!any(several)) {
        if (any(dielectric)) add_glass(params, local, facets, 1.0F, 1.0F, dielectric, specular.lobe, closures);
        return;
    }

    const Mask8 layered = principled & has_bits(params.flags, MaterialRow::layered);
    const Float8 base = any(layered) ? add_top_layers(params, local, layered, closures) : 1.0F;
    add_opaque_base(params, facets, local.view.z, base, 1.0F - layers.transmission, principled, diffuse.lobe,
                    specular.lobe);
    const Float8 clear = select(principled, base * (1.0F - params.metallic) * layers.transmission, 1.0F);
    if (const Mask8 glassy = dielectric | (layered & (clear > 0.0F)); any(glassy))
        add_glass(params, local, facets, clear, select(principled & ~exact, layers.specular, 1.0F), glassy,
                  specular.lobe, closures);
    specular.lobe.reflected = facets.albedo(max_of(specular.lobe.fresnel_0), max_of(specular.lobe.fresnel_90));
    diffuse.lanes = diffuse.lanes & ~(layered & (layers.transmission >= 1.0F));
    specular.lanes = specular.lanes & ~(layered & (specular.lobe.reflected <= 0.0F)) &
                     ~(exact & (layers.specular <= 0.0F) & (params.metallic <= 0.0F));
    closures.set_selection_probabilities(several);
}

Rgb8 straight_transmittance(const BsdfParams8& params, Float8 cosine) {
    const Layers8& layers = params.layers;
    const Mask8 passes = has_bits(params.flags, MaterialRow::thin | MaterialRow::clear),
                layered = passes & has_bits(params.flags, MaterialRow::layered);
    const ShadingFrame8 facing{};
    const Basis8 frame;
    const Vec3x8 view{safe_sqrt(1.0F - square(cosine)), 0.0F, cosine};
    const LocalView8 local{facing, frame, view, view};
    Float8 share = select(layered, (1.0F - params.metallic) * layers.transmission, 1.0F);
    if (Closures unused; any(layered)) share = share * add_top_layers(params, local, layered, unused);
    const Float8 pane =
        1.0F - select(layered & ~has_bits(params.flags, MaterialRow::as_blender), layers.specular, 1.0F) *
                   max_of(thin_slab_reflectance(params, cosine));
    const Rgb8 plain = refraction_tint(params) *
                       select(passes, share * select(params.has(MaterialRow::thin), pane, safe_sqrt(pane)), 0.0F);
    const Mask8 extended = passes & params.has(MaterialRow::extended);
    return any(extended) && params.extended != nullptr
               ? select(extended, extended_transmittance(params, local, extended), plain)
               : plain;
}

}  // namespace smear
