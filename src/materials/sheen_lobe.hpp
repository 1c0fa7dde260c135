#pragma once

#include "materials/lobe.hpp"

namespace smear {

/// Cloth sheen: the "Charlie" distribution (Conty and Kulla 2017), as in glTF, with the visibility term of Neubelt and
/// Pettineo 2013.
struct SheenLobe {
    static constexpr std::uint32_t kinds = LobeKind::diffuse;

    Rgb8 color;
    /// The exponent of sin(theta_h) in the distribution.
    Float8 exponent;
    /// The directional albedo of the brightest channel, for the view direction.
    Float8 reflected;

    /// A smoother sheen is a thin line at the silhouette, which uniform hemisphere sampling would seldom find.
    static constexpr float least_roughness = 0.1F;

    SMEAR_INLINE static Float8 exponent_of(Float8 roughness) { return 1.0F / square(roughness); }

    SMEAR_INLINE static Mask8 is_delta() { return {}; }
    SMEAR_INLINE Float8 albedo() const { return reflected; }

    [[nodiscard]] BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const;

    SMEAR_INLINE static LobeSample sample(const Vec3x8& /*view*/, Point8 u, Float8 /*pick*/) {
        const Vec3x8 light = sample_cap(u, 1.0F);
        return {light, light.z > 0.0F};
    }
};

}  // namespace smear
