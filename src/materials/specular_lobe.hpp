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

    /// Its sampling weight is boosted above its albedo, and has a floor, because even a faint lobe has bright
    /// highlights.
    static constexpr float favour = 2, least_share = 0.1F;

    SMEAR_INLINE Mask8 is_delta() const { return is_mirror; }
    SMEAR_INLINE Float8 albedo() const { return max(reflected * favour, least_share); }

    SMEAR_INLINE BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const {
        const Vec3x8 half = normalize(view + light);
        const Float8 pdf = vndf_over_cosine(view, half, alpha) * 0.25F;
        const Rgb8 fresnel = lerp(fresnel_0, fresnel_90, schlick_weight(dot(view, half)));
        return only_where(light.z > 0.0F, {fresnel * (pdf * smith_g1(light.z, alpha)), pdf});
    }

    SMEAR_INLINE LobeSample sample(const Vec3x8& view, Point8 u, Float8 /*pick*/) const {
        const Vec3x8 light = mirror(view, sample_microfacet_normal(view, alpha, is_mirror, u));
        return {light, light.z > 0.0F, lerp(fresnel_0, fresnel_90, schlick_weight(view.z))};
    }
};

}  // namespace smear
