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

/// Sheen from a layer of fibres, with multiple scattering, as a linearly transformed cosine (Zeltner, Burley and Chiang
/// 2022).
struct MicrofiberLobe {
    static constexpr std::uint32_t kinds = LobeKind::diffuse;

    /// It includes the directional albedo.
    Rgb8 color;
    /// The transform multiplies a direction's level part by `squeeze`, and then adds `shear` for each unit of height.
    Float8 squeeze;
    Vec2<Float8> shear;

    static MicrofiberLobe of(const Rgb8& color, Float8 roughness, const Vec3x8& view);

    SMEAR_INLINE static Mask8 is_delta() { return {}; }
    SMEAR_INLINE Float8 albedo() const { return max_of(color); }
    [[nodiscard]] BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const;
    [[nodiscard]] LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) const;
};

/// Velvet, whose facets stand nearly upright (Ashikhmin, Premoze and Shirley 2000).
struct VelvetLobe {
    static constexpr std::uint32_t kinds = LobeKind::diffuse;

    Rgb8 color;
    Float8 roughness;
    /// As in `SheenLobe`.
    Float8 reflected;

    SMEAR_INLINE static Mask8 is_delta() { return {}; }
    SMEAR_INLINE Float8 albedo() const { return reflected; }
    [[nodiscard]] BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const;
    SMEAR_INLINE static LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) {
        return SheenLobe::sample(view, u, pick);
    }
};

}  // namespace smear
