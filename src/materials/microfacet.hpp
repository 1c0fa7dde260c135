#pragma once

// The GGX distribution and Fresnel terms, in a frame whose normal is +Z.

#include "sampling/warps.hpp"

namespace smear {

/// A narrower lobe is lost in the rounding of directions, and is a mirror.
inline constexpr float least_alpha = 2e-4F;

SMEAR_INLINE Float8 ggx_alpha(Float8 roughness) { return max(square(roughness), least_alpha); }

SMEAR_INLINE Float8 ggx_density(const Vec3x8& half, Float8 alpha) {
    const Float8 stretched = mul_add(half.x, half.x, half.y * half.y) / alpha + alpha * half.z * half.z;
    return (1 / pi_f) / (stretched * stretched);
}

/// Smith's masking term for one direction, over twice its cosine.
SMEAR_INLINE Float8 ggx_visibility(Float8 cosine, Float8 alpha) {
    const Float8 alpha2 = alpha * alpha;
    return 1.0F / (abs(cosine) + sqrt(mul_add(1.0F - alpha2, cosine * cosine, alpha2)));
}

/// The density of the normals that `view` sees, over its cosine to them.
SMEAR_INLINE Float8 ggx_visible_density(const Vec3x8& view, const Vec3x8& half, Float8 alpha) {
    return 2.0F * ggx_density(half, alpha) * ggx_visibility(view.z, alpha);
}

/// The share of the light that gets out past other facets, in a direction of that cosine.
SMEAR_INLINE Float8 ggx_unshadowed(Float8 cosine, Float8 alpha) {
    return 2.0F * abs(cosine) * ggx_visibility(cosine, alpha);
}

/// A normal as `view` sees them (Dupuy and Benyoub 2023).
SMEAR_INLINE Vec3x8 sample_ggx_normal(const Vec3x8& view, Float8 alpha, Point8 u) {
    const Vec3x8 stretched = normalize(Vec3x8{view.x * alpha, view.y * alpha, view.z});
    const Vec3x8 half = sample_cap(u, 1.0F + stretched.z) + stretched;
    return normalize(Vec3x8{half.x * alpha, half.y * alpha, max(half.z, 1e-12F)});
}

/// The same, or the surface's own normal where it is `smooth`.
SMEAR_INLINE Vec3x8 sample_facet(const Vec3x8& view, Float8 alpha, Mask8 smooth, Point8 u) {
    const Vec3x8 up{0.0F, 0.0F, 1.0F};
    return any(~smooth) ? select(smooth, up, sample_ggx_normal(view, alpha, u)) : up;
}

SMEAR_INLINE Vec3x8 mirror(const Vec3x8& view, const Vec3x8& normal) {
    return mul_add(normal, dot(view, normal) * 2.0F, -view);
}

/// The cosine on the far side of a boundary; 0 for total reflection. `eta` is the far index over the near one.
SMEAR_INLINE Float8 refracted_cosine(Float8 cosine, Float8 eta) {
    return safe_sqrt(1.0F - (1.0F - cosine * cosine) / (eta * eta));
}

SMEAR_INLINE Vec3x8 refract(const Vec3x8& view, const Vec3x8& normal, Float8 eta) {
    const Float8 cosine = dot(view, normal), per_eta = 1.0F / eta;
    return mul_add(normal, cosine * per_eta - refracted_cosine(cosine, eta), view * -per_eta);
}

/// For unpolarised light.
SMEAR_INLINE Float8 fresnel_reflectance(Float8 cosine, Float8 eta) {
    const Float8 beyond = refracted_cosine(cosine, eta);
    const Float8 across = (cosine - eta * beyond) / (cosine + eta * beyond),
                 along = (eta * cosine - beyond) / (eta * cosine + beyond);
    return select(beyond > 0.0F, mul_add(across, across, along * along) * 0.5F, 1.0F);
}

SMEAR_INLINE Float8 schlick_weight(Float8 cosine) {
    const Float8 rest = max(1.0F - cosine, 0.0F);
    return square(square(rest)) * rest;
}

}  // namespace smear
