#pragma once

#include "materials/lobe.hpp"
#include "materials/microfacet.hpp"

namespace smear {

/// Scales a Fresnel reflectance by `specular`, except under total internal reflection, where nothing can be
/// transmitted.
SMEAR_INLINE Float8 weakened_reflectance(Float8 reflectance, Float8 specular) {
    return select(reflectance < 1.0F, reflectance * specular, reflectance);
}

/// Tints a Fresnel reflectance R by the specular colour: R + shift (1 - R), which is still 1 at grazing angles.
SMEAR_INLINE Float8 shifted_reflectance(Float8 reflectance, Float8 shift) {
    return max(mul_add(shift, 1.0F - reflectance, reflectance), 0.0F);
}

/// The microfacet that reflects or refracts light between two directions.
struct GlassFacet8 {
    Vec3x8 half;
    Float8 view_cosine;
    /// The facet's solid angle for each unit of the light's, times `view_cosine`.
    Float8 jacobian;
    Mask8 is_valid;
};

SMEAR_INLINE GlassFacet8 glass_facet(const Vec3x8& view, const Vec3x8& light, Float8 eta) {
    const Mask8 reflected = light.z > 0.0F;
    Vec3x8 half = mul_add(light, select(reflected, 1.0F, eta), view);
    half = half * flip_sign(1.0F / length(half), half.z);
    const Float8 view_cosine = dot(view, half), light_cosine = dot(light, half);
    const Float8 refraction = view_cosine * -light_cosine * square(eta / mul_add(eta, light_cosine, view_cosine));
    return {half, view_cosine, select(reflected, 0.25F, refraction),
            (reflected | (light_cosine < 0.0F)) & (view_cosine > 0.0F)};
}

/// A rough dielectric: GGX reflection and refraction (Walter et al. 2007), with VNDF sampling.
struct GlassLobe {
    static constexpr std::uint32_t kinds = LobeKind::glossy | LobeKind::transmission;

    /// `tint` scales transmission, and `weight` scales reflection.
    Rgb8 tint;
    Rgb8 weight;
    /// As for `weakened_reflectance`.
    Float8 specular;
    Float8 alpha;
    /// The relative index of refraction, eta_t / eta_i.
    Float8 eta;
    Mask8 is_smooth;
    /// The fraction of the incident light that reaches this lobe, which is its sampling weight.
    Float8 share;
    /// As for `smith_shadowing`.
    Mask8 is_correlated{};
    /// As for `shifted_reflectance`.
    Rgb8 shift{};

    struct Reflectance {
        /// The reflectance of the brightest channel. One minus this is transmitted, as in glTF.
        Float8 most;
        /// Each channel's reflectance, divided by `most`.
        Rgb8 hue;
    };
    SMEAR_INLINE Reflectance reflectance_at(Float8 cosine) const {
        const Float8 plain = fresnel_reflectance(cosine, eta);
        if (!any(max_of(abs_each(shift)) > 0.0F)) return {weakened_reflectance(plain, specular), Rgb8::all(1.0F)};
        const Rgb8 each{shifted_reflectance(plain, shift.x), shifted_reflectance(plain, shift.y),
                        shifted_reflectance(plain, shift.z)};
        const Float8 most = max_of(each);
        return {select(plain < 1.0F, most * specular, most), select(most > 0.0F, each / most, Rgb8::all(1.0F))};
    }

    SMEAR_INLINE Mask8 is_delta() const { return is_smooth; }
    SMEAR_INLINE Float8 albedo() const { return share; }

    SMEAR_INLINE BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const {
        const Mask8 reflected = light.z > 0.0F;
        const GlassFacet8 facet = glass_facet(view, light, eta);
        const auto [reflectance, hue] = reflectance_at(facet.view_cosine);
        const Float8 pdf = vndf_over_cosine(view, facet.half, alpha) * facet.jacobian *
                           select(reflected, reflectance, 1.0F - reflectance);
        return only_where(facet.is_valid, {select(reflected, hue * weight, tint) *
                                               (pdf * smith_shadowing(view.z, light.z, alpha, is_correlated)),
                                           pdf});
    }

    SMEAR_INLINE LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) const {
        const Vec3x8 half = sample_microfacet_normal(view, alpha, is_smooth, u);
        const auto [reflectance, hue] = reflectance_at(dot(view, half));
        const Mask8 through = pick >= reflectance;
        const Vec3x8 light = select(through, refract(view, half, eta), mirror(view, half));
        return {light, (through & (light.z < 0.0F)) | (~through & (light.z > 0.0F)),
                select(through, tint, hue * weight)};
    }
};

}  // namespace smear
