#pragma once

#include "materials/lobe.hpp"
#include "materials/microfacet.hpp"

namespace smear {

/// Fresnel's reflectance times `specular`, except that total reflection stays total: its light has nowhere else to go.
SMEAR_INLINE Float8 weakened_reflectance(Float8 cosine, Float8 eta, Float8 specular) {
    const Float8 reflectance = fresnel_reflectance(cosine, eta);
    return select(reflectance < 1.0F, reflectance * specular, reflectance);
}

/// Reflection and refraction at the GGX facets of a clear solid (Walter et al. 2007).
struct GlassLobe {
    /// What multiplies the light that passes through, and the light that is reflected.
    Rgb8 tint;
    Float8 weight;
    /// As for `weakened_reflectance`.
    Float8 specular;
    Float8 alpha;
    /// The far index over the near one.
    Float8 eta;
    Mask8 is_smooth;
    /// Of the surface's light, what meets the glass.
    Float8 share;

    SMEAR_INLINE Mask8 sharp() const { return is_smooth; }
    SMEAR_INLINE Float8 albedo() const { return share; }

    SMEAR_INLINE BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const {
        const Mask8 reflected = light.z > 0.0F;
        Vec3x8 half = mul_add(light, select(reflected, 1.0F, eta), view);
        half = half * flip_sign(1.0F / length(half), half.z);
        const Float8 view_cosine = dot(view, half), light_cosine = dot(light, half);
        const Float8 reflectance = weakened_reflectance(view_cosine, eta, specular);
        const Float8 refraction = view_cosine * -light_cosine * square(eta / mul_add(eta, light_cosine, view_cosine));
        const Float8 pdf = ggx_visible_density(view, half, alpha) *
                           select(reflected, reflectance * 0.25F, (1.0F - reflectance) * refraction);
        return only_where((reflected | (light_cosine < 0.0F)) & (view_cosine > 0.0F),
                          {select(reflected, Rgb8::all(weight), tint) * (pdf * ggx_unshadowed(light.z, alpha)), pdf});
    }

    SMEAR_INLINE LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) const {
        const Vec3x8 half = sample_facet(view, alpha, is_smooth, u);
        const Mask8 through = pick >= weakened_reflectance(dot(view, half), eta, specular);
        const Vec3x8 light = select(through, refract(view, half, eta), mirror(view, half));
        return {light, (through & (light.z < 0.0F)) | (~through & (light.z > 0.0F)),
                select(through, tint, Rgb8::all(weight))};
    }
};

}  // namespace smear
