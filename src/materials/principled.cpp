#include "materials/principled.hpp"

#include "materials/albedo_tables.hpp"

namespace smear {
namespace {

/// If eta is closer to 1 than this, the refraction half vector is degenerate, so the interface is treated as smooth.
constexpr float least_index_step = 1e-3F;

/// Multiple-scattering energy compensation for a GGX lobe, by scaling the single-scattering term (Turquin 2019). It
/// applies only in the `multiscatter` lanes.
struct EnergyCompensation {
    SpecularAlbedo once{1.0F, 0.0F};
    /// (1 - E) / E, where E is the directional albedo with a Fresnel term of 1.
    Float8 lost = 0.0F;

    EnergyCompensation() = default;
    SMEAR_INLINE EnergyCompensation(Float8 cosine, Float8 roughness, Mask8 lanes, Mask8 multiscatter)
        : once(specular_albedo(cosine, roughness, lanes)),
          lost(select(lanes & multiscatter, 1.0F / (once.scale + once.bias) - 1.0F, 0.0F)) {}

    /// The compensation factor, 1 + F0 (1 - E) / E.
    SMEAR_INLINE Float8 gain(Float8 fresnel_0) const { return mul_add(min(fresnel_0, 1.0F), lost, 1.0F); }
    SMEAR_INLINE Rgb8 gain(const Rgb8& fresnel_0) const {
        return {gain(fresnel_0.x), gain(fresnel_0.y), gain(fresnel_0.z)};
    }
    SMEAR_INLINE Float8 albedo(Float8 fresnel_0, Float8 fresnel_90) const {
        return mul_add(fresnel_0, once.scale, fresnel_90 * once.bias);
    }
};

/// The dielectric reflectance at normal incidence.
SMEAR_INLINE Float8 untinted_f0(const BsdfParams8& params) { return square((params.ior - 1.0F) / (params.ior + 1.0F)); }
SMEAR_INLINE Rgb8 tinted_f0(const BsdfParams8& params) {
    return min_each(params.specular_color * untinted_f0(params), Rgb8::all(1.0F));
}

/// The `shift` for `shifted_reflectance`, which turns the plain F0 into the tinted one.
Rgb8 reflectance_shift(const BsdfParams8& params) {
    const Float8 f0 = untinted_f0(params);
    return select(has_bits(params.flags, MaterialRow::tinted), (tinted_f0(params) - Rgb8::all(f0)) / (1.0F - f0),
                  Rgb8::all(0.0F));
}

/// The reflectance of a thin dielectric slab, with all internal reflections: 2R / (1 + R).
Rgb8 thin_slab_reflectance(const BsdfParams8& params, Float8 cosine) {
    const Float8 plain = fresnel_reflectance(cosine, max(params.ior, 1.0F / params.ior));
    const auto both = [](Float8 face) { return 2.0F * face / (1.0F + face); };
    if (!any(has_bits(params.flags, MaterialRow::tinted))) return Rgb8::all(both(plain));
    const Rgb8 shift = reflectance_shift(params);
    return {both(shifted_reflectance(plain, shift.x)), both(shifted_reflectance(plain, shift.y)),
            both(shifted_reflectance(plain, shift.z))};
}

/// What one refraction through solid glass is multiplied by.
Rgb8 refraction_tint(const BsdfParams8& params) {
    const Mask8 halved =
        has_bits(params.flags, MaterialRow::tints_crossing) & has_bits(params.flags, MaterialRow::solid);
    const auto [red, green, blue] = params.albedo;
    return any(halved) ? select(halved, Rgb8{sqrt(red), sqrt(green), sqrt(blue)}, params.albedo) : params.albedo;
}

ClearcoatLobe clearcoat_of(const BsdfParams8& params, const Vec3x8& normal, Float8 cosine, Mask8 lanes) {
    const Layers8& layers = params.layers;
    const Float8 alpha = ggx_alpha(layers.clearcoat_roughness);
    const EnergyCompensation facets(cosine, layers.clearcoat_roughness, lanes & (alpha > least_alpha),
                                    params.multiscatter());
    const Float8 strength = layers.clearcoat * facets.gain(ClearcoatLobe::fresnel_0), weight = schlick_weight(cosine),
                 albedo = select(alpha > least_alpha, facets.albedo(ClearcoatLobe::fresnel_0, 1.0F),
                                 mul_add(1.0F - weight, ClearcoatLobe::fresnel_0, weight));
    return {normal, strength, alpha, select(lanes, strength * albedo, 0.0F)};
}

/// `share` is the fraction of light that the clearcoat lets through.
SheenLobe sheen_of(const Layers8& layers, Float8 share, Float8 cosine, Mask8 lanes) {
    const Float8 roughness = max(layers.sheen_roughness, SheenLobe::least_roughness),
                 albedo = sheen_albedo(cosine, roughness, lanes);
    const Rgb8 color = layers.sheen * (share / max(albedo, 1.0F));
    return {color, SheenLobe::exponent_of(roughness), select(lanes, max_of(color) * albedo, 0.0F)};
}

/// Adds the clearcoat and then the sheen in `lanes`, and returns the fraction of light that reaches the base.
Float8 add_top_layers(const BsdfParams8& params, const LocalView8& local, Mask8 lanes, Closures& closures) {
    const Layers8& layers = params.layers;
    Float8 left = 1.0F;
    if (const Mask8 coated = lanes & (layers.clearcoat > 0.0F); any(coated)) {
        const Vec3x8& own = local.facing.coat_normal;
        const Mask8 tilted = coated & (dot(own, own) > 0.0F);
        const Vec3x8 normal = select(tilted, local.frame.to_local(own), Vec3x8{0.0F, 0.0F, 1.0F});
        ClearcoatLobe coat = clearcoat_of(params, normal, max(dot(normal, local.view), 0.0F), coated);
        if (const Mask8 sheets = tilted & has_bits(params.flags, MaterialRow::thin); any(sheets)) {
            // The coat's albedo must match that in `straight_transmittance`, which ignores the clearcoat normal.
            const Float8 level = clearcoat_of(params, normal, local.view.z, sheets).reflected;
            coat.strength = select(sheets, coat.strength * level / coat.reflected, coat.strength);
            coat.reflected = select(sheets, level, coat.reflected);
        }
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
    const Mask8 exact = lanes & has_bits(params.flags, MaterialRow::exact_fresnel);
    const Rgb8 film = tinted_f0(params) * select(exact, params.layers.specular, 1.0F),
               strength = facets.gain(film) * select(exact, 1.0F, params.layers.specular);
    const Rgb8 metal = facets.gain(params.albedo);
    specular.fresnel_0 = select(lanes, lerp(film * strength * opaque, params.albedo * metal, params.metallic) * share,
                                specular.fresnel_0);
    specular.fresnel_90 = select(lanes, lerp(strength * opaque, metal, params.metallic) * share, specular.fresnel_90);
    Float8 reflected = facets.albedo(max_of(film), 1.0F);
    if (any(exact)) {
        const Float8 contrast =
            sqrt(min(untinted_f0(params) * params.layers.specular * max(max_of(params.specular_color), 1.0F), 0.99F));
        const Float8 rise = 1.0F - max_of(film);
        specular.eta = (1.0F + contrast) / (1.0F - contrast);
        specular.exact_rise = select(exact, rise * min_of(strength) * opaque * (1.0F - params.metallic) * share, 0.0F);
        const Float8 bias = exact_fresnel_bias(cosine, params.roughness, specular.eta, exact);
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
            closures.add(rough, ThinTransmissionLobe{params.albedo * ((1.0F - max_of(pane)) * gain), reflection.alpha});
    }
    const Mask8 solid = lanes & ~thin;
    if (!any(solid)) return;
    const Float8 alpha = reflection.alpha, eta = select(local.facing.outside, params.ior, 1.0F / params.ior);
    const Mask8 smooth = (alpha <= least_alpha) | (abs(eta - 1.0F) < least_index_step);
    Float8 weight = share;
    if (const Mask8 rough = solid & ~smooth & params.multiscatter(); any(rough))
        weight = select(rough, share / glass_albedo(cosine, params.roughness, eta, specular, rough), share);
    const auto weight_unless = [&](std::uint32_t flag) { return select(has_bits(params.flags, flag), 0.0F, weight); };
    const Rgb8 refracted = refraction_tint(params) * weight_unless(BsdfParams8::never_refracts),
               reflected = select(has_bits(params.flags, MaterialRow::tints_all), params.albedo, Rgb8::all(1.0F)) *
                           weight_unless(BsdfParams8::never_reflects);
    GlassLobe& glass = closures.add(solid, GlassLobe{refracted, reflected, specular, alpha, eta, smooth, share}).lobe;
    if (any(has_bits(params.flags, MaterialRow::tinted))) glass.shift = reflectance_shift(params);
}

}  // namespace

void add_closures(const BsdfParams8& params, const LocalView8& local, Mask8 active, Closures& closures) {
    const auto is = [&](MaterialKind kind) { return active & equal(params.kind, static_cast<std::uint32_t>(kind)); };
    const Mask8 principled = is(MaterialKind::principled);
    const Mask8 matte = is(MaterialKind::lambertian) | is(MaterialKind::shadow_catcher);
    Closure<DiffuseLobe>& diffuse = closures.add(matte | principled, DiffuseLobe{params.albedo});
    if (!any(active & ~matte)) return;

    const Mask8 metal = is(MaterialKind::metal), dielectric = is(MaterialKind::dielectric),
                plain = metal | (dielectric & has_bits(params.flags, MaterialRow::thin));
    const Float8 alpha = ggx_alpha(params.roughness);
    // The lanes that may have more than one lobe.
    const Mask8 several = principled | (plain & has_bits(params.flags, MaterialRow::clear));
    const Mask8 mirrors = plain & (alpha <= least_alpha),
                faceted = several | (plain & ~mirrors & params.multiscatter());
    const EnergyCompensation facets =
        any(faceted) ? EnergyCompensation(local.view.z, params.roughness, faceted, params.multiscatter())
                     : EnergyCompensation();
    const Rgb8 color = select(metal, params.albedo * facets.gain(params.albedo), Rgb8::all(0.0F));
    Closure<SpecularLobe>& specular =
        closures.add(plain | principled, SpecularLobe{color, color, alpha, mirrors, 1.0F});
    if (!any(several)) {
        if (any(dielectric)) add_glass(params, local, facets, 1.0F, 1.0F, dielectric, specular.lobe, closures);
        return;
    }

    const Layers8& layers = params.layers;
    const Mask8 layered = principled & has_bits(params.flags, MaterialRow::layered),
                exact = has_bits(params.flags, MaterialRow::exact_fresnel);
    const Float8 base = any(layered) ? add_top_layers(params, local, layered, closures) : 1.0F;
    add_opaque_base(params, facets, local.view.z, base, 1.0F - layers.transmission, principled, diffuse.lobe,
                    specular.lobe);
    const Float8 clear = select(principled, base * (1.0F - params.metallic) * layers.transmission, 1.0F);
    if (const Mask8 glassy = dielectric | (layered & (clear > 0.0F)); any(glassy))
        add_glass(params, local, facets, clear, select(principled & ~exact, layers.specular, 1.0F), glassy,
                  specular.lobe, closures);
    specular.lobe.reflected = facets.albedo(max_of(specular.lobe.fresnel_0), max_of(specular.lobe.fresnel_90));
    diffuse.lanes = diffuse.lanes & ~(layered & (layers.transmission >= 1.0F));
    specular.lanes =
        specular.lanes & ~(layered & (specular.lobe.reflected <= 0.0F)) &
        ~(exact & (layers.specular <= 0.0F) & (params.metallic <= 0.0F) & ~has_bits(params.flags, MaterialRow::thin));
    closures.set_selection_probabilities(several);
}

Rgb8 straight_transmittance(const BsdfParams8& params, Float8 cosine) {
    const Layers8& layers = params.layers;
    const Mask8 passes = has_bits(params.flags, MaterialRow::thin | MaterialRow::clear),
                layered = passes & has_bits(params.flags, MaterialRow::layered);
    Float8 share = select(layered, (1.0F - params.metallic) * layers.transmission, 1.0F);
    if (const Mask8 coated = layered & (layers.clearcoat > 0.0F); any(coated))
        share = share * max(1.0F - clearcoat_of(params, {}, cosine, coated).reflected, 0.0F);
    if (const Mask8 downy = layered & (max_of(layers.sheen) > 0.0F); any(downy))
        share = share * max(1.0F - sheen_of(layers, 1.0F, cosine, downy).reflected, 0.0F);
    const Float8 pane =
        1.0F - select(layered & ~has_bits(params.flags, MaterialRow::exact_fresnel), layers.specular, 1.0F) *
                   max_of(thin_slab_reflectance(params, cosine));
    return refraction_tint(params) *
           select(passes, share * select(has_bits(params.flags, MaterialRow::thin), pane, safe_sqrt(pane)), 0.0F);
}

}  // namespace smear
