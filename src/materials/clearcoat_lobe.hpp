#pragma once

#include "materials/specular_lobe.hpp"

namespace smear {

/// The colourless GGX reflection of a clearcoat, with its own normal.
struct ClearcoatLobe {
    static constexpr std::uint32_t kinds = LobeKind::glossy;

    Vec3x8 normal;
    /// The reflectance at grazing incidence (F90), which scales the whole lobe.
    Float8 strength;
    Float8 alpha;
    /// The directional albedo for the view direction.
    Float8 reflected;
    Float8 eta;
    /// It follows Fresnel's equations, and not Schlick's approximation, and its shadowing is height-correlated.
    Mask8 is_exact;

    SMEAR_INLINE Float8 fresnel_0() const { return square((eta - 1.0F) / (eta + 1.0F)); }

    SMEAR_INLINE Mask8 is_delta() const { return alpha <= least_alpha; }
    SMEAR_INLINE Float8 albedo() const { return max(reflected, SpecularLobe::least_share); }

    [[nodiscard]] BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const;
    [[nodiscard]] LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) const;
};

}  // namespace smear
