#pragma once

// The GGX distribution and Fresnel terms, in a frame whose normal is +Z.

#include "sampling/warps.hpp"

namespace smear {

/// A narrower lobe is below the float precision of directions, and is treated as a delta lobe.
inline constexpr float least_alpha = 2e-4F;

SMEAR_INLINE Float8 ggx_alpha(Float8 roughness) { return max(square(roughness), least_alpha); }

SMEAR_INLINE Float8 ggx_density(const Vec3x8& half, Float8 alpha) {
    const Float8 stretched = mul_add(half.x, half.x, half.y * half.y) / alpha + alpha * half.z * half.z;
    return (1 / pi_f) / (stretched * stretched);
}

/// Smith's masking term divided by twice the cosine: G1 / (2 |cos|).
SMEAR_INLINE Float8 ggx_visibility(Float8 cosine, Float8 alpha) {
    const Float8 alpha2 = alpha * alpha;
    return 1.0F / (abs(cosine) + sqrt(mul_add(1.0F - alpha2, cosine * cosine, alpha2)));
}

/// The distribution of visible normals (VNDF) divided by dot(view, half): D G1(view) / cos(view).
SMEAR_INLINE Float8 vndf_over_cosine(const Vec3x8& view, const Vec3x8& half, Float8 alpha) {
    return 2.0F * ggx_density(half, alpha) * ggx_visibility(view.z, alpha);
}

/// Smith's masking term G1, for a direction with that cosine to the normal.
SMEAR_INLINE Float8 smith_g1(Float8 cosine, Float8 alpha) { return 2.0F * abs(cosine) * ggx_visibility(cosine, alpha); }

/// Smith's height-correlated G2 over the view's G1, from the two G1 (Heitz 2014). If the view's is 1, it is separable.
SMEAR_INLINE Float8 correlated_shadowing(Float8 of_view, Float8 of_light) {
    return of_light / mul_add(of_view, 1.0F - of_light, of_light);
}

/// The share of the light that leaves a visible facet and meets no other. Blender's model is `correlated`.
SMEAR_INLINE Float8 smith_shadowing(Float8 view_cosine, Float8 light_cosine, Float8 alpha, Mask8 correlated) {
    const Float8 apart = smith_g1(light_cosine, alpha);
    return any(correlated) ? select(correlated, correlated_shadowing(smith_g1(view_cosine, alpha), apart), apart)
                           : apart;
}

/// Reflection by facets that reflect everything.
struct GgxReflection {
    /// f |cos|, and the pdf of VNDF sampling.
    Float8 value;
    Float8 pdf;
    /// Of the angle between either direction and the facet's normal.
    Float8 cosine;
};

/// For two unit directions above the surface. It combines the terms above so that no root or quotient waits for
/// another.
SMEAR_INLINE GgxReflection ggx_reflection(const Vec3x8& view, const Vec3x8& light, Float8 alpha, Mask8 correlated) {
    const Vec3x8 sum = view + light;
    const Float8 alpha2 = alpha * alpha, across = mul_add(sum.x, sum.x, sum.y * sum.y), along = sum.z * sum.z;
    const Float8 density = square(alpha * (across + along) / mul_add(alpha2, along, across)) * (1 / pi_f);
    const auto slant = [&](Float8 cosine) { return sqrt(mul_add(1.0F - alpha2, cosine * cosine, alpha2)); };
    const Float8 of_view = slant(view.z), of_light = slant(light.z),
                 hidden = select(correlated, 2.0F * mul_add(view.z, of_light, light.z * of_view),
                                 (view.z + of_view) * (light.z + of_light));
    return {density * (light.z / hidden), density * (0.5F / (view.z + of_view)), 0.5F * sqrt(across + along)};
}

/// VNDF sampling with spherical caps (Dupuy and Benyoub 2023).
SMEAR_INLINE Vec3x8 sample_ggx_vndf(const Vec3x8& view, Float8 alpha, Point8 u) {
    const Vec3x8 stretched = normalize(Vec3x8{view.x * alpha, view.y * alpha, view.z});
    const Vec3x8 half = sample_cap(u, 1.0F + stretched.z) + stretched;
    return normalize(Vec3x8{half.x * alpha, half.y * alpha, max(half.z, 1e-12F)});
}

/// A VNDF sample, or +Z in the `smooth` lanes.
SMEAR_INLINE Vec3x8 sample_microfacet_normal(const Vec3x8& view, Float8 alpha, Mask8 smooth, Point8 u) {
    const Vec3x8 up{0.0F, 0.0F, 1.0F};
    return any(~smooth) ? select(smooth, up, sample_ggx_vndf(view, alpha, u)) : up;
}

SMEAR_INLINE Vec3x8 mirror(const Vec3x8& view, const Vec3x8& normal) {
    return mul_add(normal, dot(view, normal) * 2.0F, -view);
}

/// The cosine of the refracted direction by Snell's law, or 0 for total internal reflection. `eta` is eta_t / eta_i.
SMEAR_INLINE Float8 refracted_cosine(Float8 cosine, Float8 eta) {
    return safe_sqrt(1.0F - (1.0F - cosine * cosine) / (eta * eta));
}

SMEAR_INLINE Vec3x8 refract(const Vec3x8& view, const Vec3x8& normal, Float8 eta) {
    const Float8 cosine = dot(view, normal), per_eta = 1.0F / eta;
    return mul_add(normal, cosine * per_eta - refracted_cosine(cosine, eta), view * -per_eta);
}

/// The exact Fresnel reflectance of a dielectric, for unpolarised light.
SMEAR_INLINE Float8 fresnel_reflectance(Float8 cosine, Float8 eta) {
    // `beyond` is `eta` times the refracted cosine.
    const Float8 eta2 = eta * eta, beyond = safe_sqrt(mul_add(cosine, cosine, eta2 - 1.0F));
    const Float8 across = (cosine - beyond) / (cosine + beyond),
                 along = mul_add(eta2, cosine, -beyond) / mul_add(eta2, cosine, beyond);
    return select(beyond > 0.0F, mul_add(across, across, along * along) * 0.5F, 1.0F);
}

/// How far the exact reflectance has risen from F0 toward 1, which `schlick_weight` approximates.
SMEAR_INLINE Float8 exact_fresnel_weight(Float8 cosine, Float8 eta) {
    return max(mul_add(fresnel_reflectance(cosine, eta), square(eta + 1.0F), -square(eta - 1.0F)) * (0.25F / eta),
               0.0F);
}

SMEAR_INLINE Float8 schlick_weight(Float8 cosine) {
    const Float8 rest = max(1.0F - cosine, 0.0F);
    return square(square(rest)) * rest;
}

}  // namespace smear
