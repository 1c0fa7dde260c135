#pragma once

#include "materials/lobe.hpp"
#include "materials/microfacet.hpp"

namespace smear {

/// GGX microfacet reflection with VNDF sampling, and Schlick's Fresnel term from `fresnel_0` (F0) to `fresnel_90`
/// (F90).
struct SpecularLobe {
    static constexpr std::uint32_t kinds = LobeKind::glossy;

    Rgb8 fresnel_0;
    Rgb8 fresnel_90;
    Float8 alpha;
    Mask8 is_mirror;
    /// The directional albedo of the brightest channel, for the view direction.
    Float8 reflected;
    /// As for `smith_shadowing`.
    Mask8 is_correlated{};
    /// This much of the rise from F0 to F90 follows the exact reflectance for `eta`, and not Schlick's.
    Float8 exact_rise = 0.0F;
    Float8 eta = 1.0F;

    /// Its sampling weight is boosted above its albedo, and has a floor, because even a faint lobe has bright
    /// highlights.
    static constexpr float favour = 2, least_share = 0.1F;

    SMEAR_INLINE Mask8 is_delta() const { return is_mirror; }
    SMEAR_INLINE Float8 albedo() const { return max(reflected * favour, least_share); }

    SMEAR_INLINE Rgb8 fresnel_at(Float8 cosine) const {
        const Float8 weight = schlick_weight(cosine);
        const Rgb8 fresnel = lerp(fresnel_0, fresnel_90, weight);
        if (!any(exact_rise > 0.0F)) return fresnel;
        const Float8 change =
            select(exact_rise > 0.0F, exact_rise * (exact_fresnel_weight(cosine, eta) - weight), 0.0F);
        return fresnel + Rgb8::all(change);
    }

    SMEAR_INLINE BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const {
        const auto [value, pdf, cosine] = ggx_reflection(view, light, alpha, is_correlated);
        return only_where(light.z > 0.0F, {fresnel_at(cosine) * value, pdf});
    }

    SMEAR_INLINE LobeSample sample(const Vec3x8& view, Point8 u, Float8 /*pick*/) const {
        const Vec3x8 light = mirror(view, sample_microfacet_normal(view, alpha, is_mirror, u));
        return {light, light.z > 0.0F, fresnel_at(view.z)};
    }
};

}  // namespace smear
