#pragma once

#include "materials/specular_lobe.hpp"

namespace smear {

/// A colourless varnish of index 1.5, which reflects about a normal of its own.
struct ClearcoatLobe {
    static constexpr std::uint32_t kinds = LobeKind::glossy;
    static constexpr float head_on = 0.04F;

    Vec3x8 normal;
    /// What it reflects edge on.
    Float8 strength;
    Float8 alpha;
    /// Toward the viewer.
    Float8 reflected;

    SMEAR_INLINE Mask8 sharp() const { return alpha <= least_alpha; }
    SMEAR_INLINE Float8 albedo() const { return max(reflected, SpecularLobe::least_share); }

    [[nodiscard]] BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const;
    [[nodiscard]] LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) const;
};

}  // namespace smear
