#include "materials/layering.hpp"

namespace smear {

Rgb8 refraction_tint(const BsdfParams8& params) {
    const Mask8 halved = params.has(MaterialRow::tints_crossing) & params.has(MaterialRow::solid);
    const Rgb8 color = facet_color(params);
    return any(halved) ? select(halved, Rgb8{sqrt(color.x), sqrt(color.y), sqrt(color.z)}, color) : color;
}

GlassWeights8 glass_weights(const BsdfParams8& params, Float8 cosine, Float8 roughness, Float8 eta, Float8 specular,
                            Float8 share, Mask8 rough) {
    rough = rough & params.multiscatter();
    if (any(rough))
        share = select(
            rough, share / glass_albedo(cosine, roughness, eta, specular, params.has(MaterialRow::as_blender), rough),
            share);
    const auto share_unless = [&](std::uint32_t flag) { return select(params.has(flag), 0.0F, share); };
    return {refraction_tint(params) * share_unless(BsdfParams8::never_refracts),
            select(params.has(MaterialRow::tints_all), params.albedo, Rgb8::all(1.0F)) *
                share_unless(BsdfParams8::never_reflects)};
}

ClearcoatLobe clearcoat_of(const BsdfParams8& params, const LocalView8& local, Float8 eta, Float8 share, Mask8 lanes) {
    const Layers8& layers = params.layers;
    const Vec3x8& own = local.facing.coat_normal;
    const Mask8 tilted = lanes & (dot(own, own) > 0.0F);
    const Vec3x8 normal = select(tilted, local.frame.to_local(own), Vec3x8{0.0F, 0.0F, 1.0F});
    const auto seen_at = [&](Float8 cosine, Mask8 some) {
        ClearcoatLobe coat{normal, 0.0F, ggx_alpha(layers.clearcoat_roughness),
                           0.0F,   eta,  some & params.has(MaterialRow::as_blender)};
        const Mask8 rough = some & (coat.alpha > least_alpha);
        const EnergyCompensation facets(cosine, layers.clearcoat_roughness, params, rough);
        Float8 rise = select(rough, facets.once.bias, schlick_weight(cosine));
        if (any(coat.is_exact)) {
            const Float8 bias = exact_fresnel_bias(cosine, layers.clearcoat_roughness, eta, rough & coat.is_exact);
            rise = select(coat.is_exact, select(rough, bias, exact_fresnel_weight(cosine, eta)), rise);
        }
        const Float8 white = select(rough, facets.once.scale + facets.once.bias, 1.0F);
        coat.strength = layers.clearcoat * facets.gain(coat.fresnel_0()) * share;
        coat.reflected = select(some, coat.strength * mul_add(white - rise, coat.fresnel_0(), rise), 0.0F);
        return coat;
    };
    ClearcoatLobe coat = seen_at(max(dot(normal, local.view), 0.0F), lanes);
    if (const Mask8 sheets = tilted & params.has(MaterialRow::thin) & (coat.reflected > 0.0F); any(sheets)) {
        // The coat's albedo must match that in `straight_transmittance`, which ignores the clearcoat normal.
        const Float8 level = seen_at(local.view.z, sheets).reflected;
        coat.strength = select(sheets, coat.strength * level / coat.reflected, coat.strength);
        coat.reflected = select(sheets, level, coat.reflected);
    }
    return coat;
}

SheenLobe sheen_of(const Layers8& layers, Float8 share, Float8 cosine, Mask8 lanes) {
    const Float8 roughness = max(layers.sheen_roughness, SheenLobe::least_roughness),
                 albedo = sheen_albedo(cosine, roughness, lanes);
    const Rgb8 color = layers.sheen * (share / max(albedo, 1.0F));
    return {color, SheenLobe::exponent_of(roughness), select(lanes, max_of(color) * albedo, 0.0F)};
}

}  // namespace smear
