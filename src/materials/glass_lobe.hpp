#pragma once

#include "materials/lobe.hpp"
#include "materials/microfacet.hpp"

namespace smear {

/// Reflection and refraction at the GGX facets of a clear solid (Walter et al. 2007).
struct GlassLobe {
    /// Of the light that passes through.
    Rgb8 tint;
    Float8 alpha;
    /// The far index over the near one.
    Float8 eta;
    Mask8 is_smooth;

    SMEAR_INLINE Mask8 sharp() const { return is_smooth; }
    SMEAR_INLINE static Float8 albedo() { return 1.0F; }

    SMEAR_INLINE BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const {
        const Mask8 reflected = light.z > 0.0F;
        Vec3x8 half = mul_add(light, select(reflected, 1.0F, eta), view);
        half = half * flip_sign(1.0F / length(half), half.z);
        const Float8 view_cosine = dot(view, half), light_cosine = dot(light, half);
        const Float8 reflectance = fresnel_reflectance(view_cosine, eta);
        const Float8 refraction = view_cosine * -light_cosine * square(eta / mul_add(eta, light_cosine, view_cosine));
        const Float8 pdf = ggx_visible_density(view, half, alpha) *
                           select(reflected, reflectance * 0.25F, (1.0F - reflectance) * refraction);
        return only_where((reflected | (light_cosine < 0.0F)) & (view_cosine > 0.0F),
                          {select(reflected, Rgb8::all(1.0F), tint) * (pdf * ggx_unshadowed(light.z, alpha)), pdf});
    }

    SMEAR_INLINE LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) const {
        const Vec3x8 half = sample_facet(view, alpha, is_smooth, u);
        const Float8 cosine = dot(view, half), per_eta = 1.0F / eta;
        const Mask8 through = pick >= fresnel_reflectance(cosine, eta);
        const Vec3x8 light =
            select(through, mul_add(half, cosine * per_eta - refracted_cosine(cosine, eta), view * -per_eta),
                   mirror(view, half));
        return {light, (through & (light.z < 0.0F)) | (~through & (light.z > 0.0F)),
                select(through, tint, Rgb8::all(1.0F))};
    }
};

}  // namespace smear
