// What the plain and the extended closures share. A layer gets what the directional albedos of those above it leave.
#pragma once

#include "materials/albedo_tables.hpp"
#include "materials/bsdf_params.hpp"
#include "materials/closures.hpp"

namespace smear {

/// The local shading frames of eight hits, and the view direction in them.
struct LocalView8 {
    const ShadingFrame8& facing;
    const Basis8& frame;
    const Vec3x8& view;
    /// In the basis around `ShadingFrame8::diffuse_normal`, where that differs.
    const Vec3x8& diffuse_view;
};

/// If eta is closer to 1 than this, the refraction half vector is degenerate, so the interface is treated as smooth.
inline constexpr float least_index_step = 1e-3F;

/// Multiple-scattering energy compensation for a GGX lobe, by scaling the single-scattering term (Turquin 2019). It
/// applies only in the `multiscatter` lanes.
struct EnergyCompensation {
    SpecularAlbedo once{1.0F, 0.0F};
    /// (1 - E) / E, where E is the directional albedo with a Fresnel term of 1.
    Float8 lost = 0.0F;
    /// In these lanes, each further scattering takes the Fresnel term again, as in Cycles.
    Mask8 repeats{};

    EnergyCompensation() = default;
    SMEAR_INLINE EnergyCompensation(const SpecularAlbedo& single, const BsdfParams8& params, Mask8 lanes)
        : once(single),
          lost(select(lanes & params.multiscatter(), 1.0F / (once.scale + once.bias) - 1.0F, 0.0F)),
          repeats(params.has(MaterialRow::as_blender)) {}
    SMEAR_INLINE EnergyCompensation(Float8 cosine, Float8 roughness, const BsdfParams8& params, Mask8 lanes)
        : EnergyCompensation(specular_albedo(cosine, roughness, params.has(MaterialRow::as_blender), lanes), params,
                             lanes) {}

    /// The compensation factor: 1 + F0 (1 - E) / E or, where it `repeats`, 1 / (1 - F0 (1 - E)).
    SMEAR_INLINE Float8 gain(Float8 fresnel_0) const {
        const Float8 back = min(fresnel_0, 1.0F) * lost;
        return 1.0F + (any(repeats) ? select(repeats, back / (1.0F + lost - back), back) : back);
    }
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

/// The index that gives an opaque base its highlight in Blender's model, where `specular` lowers it.
SMEAR_INLINE Float8 highlight_ior(const BsdfParams8& params) {
    const Float8 contrast =
        sqrt(min(untinted_f0(params) * params.layers.specular * max(max_of(params.specular_color), 1.0F), 0.99F));
    return (1.0F + contrast) / (1.0F - contrast);
}

/// That index as the highlight's Fresnel term takes it. Under 1, it mirrors all light beyond the critical angle.
SMEAR_INLINE Float8 sided_ior(const BsdfParams8& params, Float8 highlight) {
    return select(params.ior < 1.0F, 1.0F / highlight, highlight);
}

/// The colour of metal and glass. In Blender's principled surface, only diffuse light may be brighter than white.
SMEAR_INLINE Rgb8 facet_color(const BsdfParams8& params) {
    return select(params.has(MaterialRow::as_blender) & params.is(MaterialKind::principled),
                  min_each(params.albedo, Rgb8::all(1.0F)), params.albedo);
}

/// What one refraction through solid glass is multiplied by.
Rgb8 refraction_tint(const BsdfParams8& params);

/// The factors on the two lobes of solid glass of weight `share`. Its energy is compensated in the `rough` lanes.
struct GlassWeights8 {
    Rgb8 refracted;
    Rgb8 reflected;
};
GlassWeights8 glass_weights(const BsdfParams8& params, Float8 cosine, Float8 roughness, Float8 eta, Float8 specular,
                            Float8 share, Mask8 rough);

/// For a clearcoat of index `eta`, of which `share` of the light reaches the top.
ClearcoatLobe clearcoat_of(const BsdfParams8& params, const LocalView8& local, Float8 eta, Float8 share, Mask8 lanes);

/// `share` is the fraction of light that the clearcoat lets through.
SheenLobe sheen_of(const Layers8& layers, Float8 share, Float8 cosine, Mask8 lanes);

}  // namespace smear
