#include "materials/principled.hpp"

#include "materials/albedo_tables.hpp"

namespace smear {
namespace {

/// Closer to 1 than this, an index bends no light and a rough boundary has no half vector.
constexpr float least_index_step = 1e-3F;

/// Gives the GGX facets of a lobe that has `multiscatter` back the light that scatters more than once among them, by
/// scaling what scatters once (Turquin 2019).
struct Facets {
    SpecularAlbedo once{1.0F, 0.0F};
    /// What white facets lose, over what they keep.
    Float8 lost = 0.0F;

    Facets() = default;
    SMEAR_INLINE Facets(Float8 cosine, Float8 roughness, Mask8 lanes, Mask8 multiscatter)
        : once(specular_albedo(cosine, roughness, lanes)),
          lost(select(lanes & multiscatter, 1.0F / (once.scale + once.bias) - 1.0F, 0.0F)) {}

    /// The light that comes back has been tinted once more.
    SMEAR_INLINE Float8 gain(Float8 head_on) const { return mul_add(min(head_on, 1.0F), lost, 1.0F); }
    SMEAR_INLINE Rgb8 gain(const Rgb8& head_on) const { return {gain(head_on.x), gain(head_on.y), gain(head_on.z)}; }
    SMEAR_INLINE Float8 albedo(Float8 head_on, Float8 grazing) const {
        return mul_add(head_on, once.scale, grazing * once.bias);
    }
};

/// What a surface that is not metal reflects head on.
SMEAR_INLINE Float8 untinted_f0(const BsdfParams8& params) { return square((params.ior - 1.0F) / (params.ior + 1.0F)); }
SMEAR_INLINE Rgb8 tinted_f0(const BsdfParams8& params) {
    return min_each(params.specular_color * untinted_f0(params), Rgb8::all(1.0F));
}

/// As for `shifted_reflectance`.
Rgb8 reflectance_shift(const BsdfParams8& params) {
    const Float8 f0 = untinted_f0(params);
    return select(has_bits(params.flags, MaterialRow::tinted), (tinted_f0(params) - Rgb8::all(f0)) / (1.0F - f0),
                  Rgb8::all(0.0F));
}

/// What both faces of a pane reflect, with all that goes to and fro between them.
Rgb8 pane_reflectance(const BsdfParams8& params, Float8 cosine) {
    const Float8 plain = fresnel_reflectance(cosine, max(params.ior, 1.0F / params.ior));
    const auto both = [](Float8 face) { return 2.0F * face / (1.0F + face); };
    if (!any(has_bits(params.flags, MaterialRow::tinted))) return Rgb8::all(both(plain));
    const Rgb8 shift = reflectance_shift(params);
    return {both(shifted_reflectance(plain, shift.x)), both(shifted_reflectance(plain, shift.y)),
            both(shifted_reflectance(plain, shift.z))};
}

ClearcoatLobe clearcoat_of(const BsdfParams8& params, const Vec3x8& normal, Float8 cosine, Mask8 lanes) {
    const Layers8& layers = params.layers;
    const Float8 alpha = ggx_alpha(layers.clearcoat_roughness);
    const Facets facets(cosine, layers.clearcoat_roughness, lanes & (alpha > least_alpha), params.multiscatter());
    const Float8 strength = layers.clearcoat * facets.gain(ClearcoatLobe::head_on), weight = schlick_weight(cosine),
                 albedo = select(alpha > least_alpha, facets.albedo(ClearcoatLobe::head_on, 1.0F),
                                 mul_add(1.0F - weight, ClearcoatLobe::head_on, weight));
    return {normal, strength, alpha, select(lanes, strength * albedo, 0.0F)};
}

/// Under a coat that leaves it `share` of the light.
SheenLobe sheen_of(const Layers8& layers, Float8 share, Float8 cosine, Mask8 lanes) {
    const Float8 roughness = max(layers.sheen_roughness, SheenLobe::least_roughness),
                 albedo = sheen_albedo(cosine, roughness, lanes);
    const Rgb8 color = layers.sheen * (share / max(albedo, 1.0F));
    return {color, SheenLobe::exponent_of(roughness), select(lanes, max_of(color) * albedo, 0.0F)};
}

/// Lays the coat and then the sheen on `lanes`, and returns the share of the light that they leave for the base.
Float8 add_top_layers(const BsdfParams8& params, const LocalView8& local, Mask8 lanes, Closures& closures) {
    const Layers8& layers = params.layers;
    Float8 left = 1.0F;
    if (const Mask8 coated = lanes & (layers.clearcoat > 0.0F); any(coated)) {
        const Vec3x8& own = local.facing.coat_normal;
        const Mask8 tilted = coated & (dot(own, own) > 0.0F);
        const Vec3x8 normal = select(tilted, local.frame.to_local(own), Vec3x8{0.0F, 0.0F, 1.0F});
        ClearcoatLobe coat = clearcoat_of(params, normal, max(dot(normal, local.view), 0.0F), coated);
        if (const Mask8 sheets = tilted & has_bits(params.flags, MaterialRow::thin); any(sheets)) {
            // The coat must take just what `straight_transmittance`, which knows one normal, has left for it.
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

/// Makes the `lanes` metal, or else a glossy film over a diffuse base that gets what the film leaves. They get `share`
/// of the light, and what is not metal gets `opaque` of that.
SMEAR_INLINE void add_opaque_base(const BsdfParams8& params, const Facets& facets, Float8 share, Float8 opaque,
                                  Mask8 lanes, DiffuseLobe& diffuse, SpecularLobe& specular) {
    const Rgb8 film = tinted_f0(params), strength = facets.gain(film) * params.layers.specular;
    const Rgb8 metal = facets.gain(params.albedo);
    specular.head_on =
        select(lanes, lerp(film * strength * opaque, params.albedo * metal, params.metallic) * share, specular.head_on);
    specular.grazing = select(lanes, lerp(strength * opaque, metal, params.metallic) * share, specular.grazing);
    const Float8 left =
        (1.0F - params.metallic) * max(1.0F - max_of(strength) * facets.albedo(max_of(film), 1.0F), 0.0F);
    diffuse.color = select(lanes, params.albedo * (left * share * opaque), diffuse.color);
}

/// Makes `share` of the `lanes` glass. The reflection of a thin sheet joins the specular lobe.
void add_glass(const BsdfParams8& params, const LocalView8& local, const Facets& facets, Float8 share, Float8 specular,
               Mask8 lanes, SpecularLobe& reflection, Closures& closures) {
    const Float8 cosine = local.view.z;
    const Mask8 thin = lanes & has_bits(params.flags, MaterialRow::thin);
    if (any(thin)) {
        const Rgb8 pane = pane_reflectance(params, cosine) * specular;
        const Float8 gain = share * facets.gain(1.0F);
        const Rgb8 reflected = select(thin, pane * gain, Rgb8::all(0.0F));
        reflection.head_on = reflection.head_on + reflected;
        reflection.grazing = reflection.grazing + reflected;
        if (const Mask8 rough = thin & has_bits(params.flags, MaterialRow::clear); any(rough))
            closures.add(rough, SheetLobe{params.albedo * ((1.0F - max_of(pane)) * gain), reflection.alpha});
    }
    const Mask8 solid = lanes & ~thin;
    if (!any(solid)) return;
    const Float8 alpha = reflection.alpha, eta = select(local.facing.outside, params.ior, 1.0F / params.ior);
    const Mask8 smooth = (alpha <= least_alpha) | (abs(eta - 1.0F) < least_index_step);
    Float8 weight = share;
    if (const Mask8 rough = solid & ~smooth & params.multiscatter(); any(rough))
        weight = select(rough, share / glass_albedo(cosine, params.roughness, eta, specular, rough), share);
    GlassLobe& glass =
        closures.add(solid, GlassLobe{params.albedo * weight, weight, specular, alpha, eta, smooth, share}).lobe;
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
    // Any other surface has one lobe.
    const Mask8 several = principled | (plain & has_bits(params.flags, MaterialRow::clear));
    const Mask8 mirrors = plain & (alpha <= least_alpha),
                faceted = several | (plain & ~mirrors & params.multiscatter());
    const Facets facets =
        any(faceted) ? Facets(local.view.z, params.roughness, faceted, params.multiscatter()) : Facets();
    const Rgb8 color = select(metal, params.albedo * facets.gain(params.albedo), Rgb8::all(0.0F));
    Closure<SpecularLobe>& specular =
        closures.add(plain | principled, SpecularLobe{color, color, alpha, mirrors, 1.0F});
    if (!any(several)) {
        if (any(dielectric)) add_glass(params, local, facets, 1.0F, 1.0F, dielectric, specular.lobe, closures);
        return;
    }

    const Layers8& layers = params.layers;
    const Mask8 layered = principled & has_bits(params.flags, MaterialRow::layered);
    const Float8 base = any(layered) ? add_top_layers(params, local, layered, closures) : 1.0F;
    add_opaque_base(params, facets, base, 1.0F - layers.transmission, principled, diffuse.lobe, specular.lobe);
    const Float8 clear = select(principled, base * (1.0F - params.metallic) * layers.transmission, 1.0F);
    if (const Mask8 glassy = dielectric | (layered & (clear > 0.0F)); any(glassy))
        add_glass(params, local, facets, clear, select(principled, layers.specular, 1.0F), glassy, specular.lobe,
                  closures);
    specular.lobe.reflected = facets.albedo(max_of(specular.lobe.head_on), max_of(specular.lobe.grazing));
    diffuse.lanes = diffuse.lanes & ~(layered & (layers.transmission >= 1.0F));
    specular.lanes = specular.lanes & ~(layered & (specular.lobe.reflected <= 0.0F));
    closures.share_samples(several);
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
    const Float8 pane = 1.0F - select(layered, layers.specular, 1.0F) * max_of(pane_reflectance(params, cosine));
    return params.albedo *
           select(passes, share * select(has_bits(params.flags, MaterialRow::thin), pane, safe_sqrt(pane)), 0.0F);
}

}  // namespace smear
