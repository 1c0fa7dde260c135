#pragma once

#include "materials/specular_lobe.hpp"

namespace smear {

/// Transmission through a rough thin sheet: a GGX reflection, mirrored to the far side (KHR_materials_transmission).
struct ThinTransmissionLobe {
    static constexpr std::uint32_t kinds = LobeKind::transmission;

    Rgb8 color;
    Float8 alpha;
    Mask8 is_correlated{};

    SMEAR_INLINE Mask8 is_delta() const { return alpha <= least_alpha; }
    SMEAR_INLINE Float8 albedo() const { return max_of(color); }

    SMEAR_INLINE BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const {
        return reflection().evaluate(view, {light.x, light.y, -light.z});
    }

    SMEAR_INLINE LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) const {
        LobeSample drawn = reflection().sample(view, u, pick);
        drawn.direction.z = -drawn.direction.z;
        return drawn;
    }

    SMEAR_INLINE SpecularLobe reflection() const { return {color, color, alpha, is_delta(), 1.0F, is_correlated}; }
};

}  // namespace smear
