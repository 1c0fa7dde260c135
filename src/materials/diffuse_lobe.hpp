#pragma once

#include "materials/lobe.hpp"

namespace smear {

/// Lambertian reflection, with cosine-weighted sampling.
struct DiffuseLobe {
    static constexpr std::uint32_t kinds = LobeKind::diffuse;

    Rgb8 color;

    SMEAR_INLINE static Mask8 is_delta() { return {}; }
    SMEAR_INLINE Float8 albedo() const { return max_of(color); }

    SMEAR_INLINE BsdfValue evaluate(const Vec3x8& /*view*/, const Vec3x8& light) const {
        const Float8 cosine = max(light.z, 0.0F) * (1 / pi_f);
        return {color * cosine, cosine};
    }

    SMEAR_INLINE static LobeSample sample(const Vec3x8& /*view*/, Point8 u, Float8 /*pick*/) {
        const Vec3x8 light = sample_cosine_hemisphere(u);
        return {light, light.z > 0.0F};
    }
};

}  // namespace smear
