// Which of the passes of diffuse, glossy and transmitted light a lobe counts in. They are those of Cycles.
#pragma once

#include "materials/bsdf_params.hpp"
#include "materials/closures.hpp"

namespace smear {

/// 0 for diffuse, 1 for glossy and 2 for transmitted light, toward a local direction.
template <class Type>
SMEAR_INLINE Uint8 pass_toward(const Type& lobe, const Vec3x8& light) {
    if constexpr (std::is_same_v<Type, TranslucentLobe> || std::is_same_v<Type, SubsurfaceLobe>) {
        return 0U;
    } else if constexpr (std::is_same_v<Type, HairLobe> || std::is_same_v<Type, VelvetLobe>) {
        return 1U;
    } else if constexpr (std::is_same_v<Type, FibreLobe>) {
        return select(lobe.transmits, Uint8(2U), 1U);
    } else if constexpr ((Type::kinds & LobeKind::transmission) != 0) {
        return select(light.z < 0.0F, Uint8(2U), 1U);
    } else {
        return Type::kinds == LobeKind::diffuse ? 0U : 1U;
    }
}

/// About the shares of the light from all directions that a lobe reflects and transmits toward the viewer.
template <class Type>
std::array<Rgb8, 2> colors_of(const Type& lobe, const BsdfParams8& params, const Vec3x8& view) {
    const auto scaled_to = [](const Rgb8& hue, Float8 most) { return hue * (most / max(max_of(hue), 1e-20F)); };
    if constexpr (std::is_same_v<Type, SpecularLobe> || std::is_same_v<Type, FacetLobe>) {
        return {
            select(params.is(MaterialKind::metal), params.albedo, scaled_to(lobe.fresnel_at(view.z), lobe.reflected))};
    } else if constexpr (std::is_same_v<Type, GlassLobe>) {
        const auto [most, hue] = lobe.reflectance_at(view.z);
        return {hue * lobe.weight * most, lobe.tint * (1.0F - most)};
    } else if constexpr (std::is_same_v<Type, FacetGlassLobe>) {
        const Rgb8 reflectance = lobe.reflectance_at(view.z);
        return {lobe.weight * reflectance, lobe.tint * (Rgb8::all(1.0F) - reflectance)};
    } else if constexpr (std::is_same_v<Type, ThinTransmissionLobe>) {
        return {Rgb8{}, lobe.color};
    } else if constexpr (std::is_same_v<Type, ClearcoatLobe>) {
        return {Rgb8::all(lobe.reflected)};
    } else if constexpr (std::is_same_v<Type, SubsurfaceLobe>) {
        return {lobe.weight * params.albedo};
    } else if constexpr (std::is_same_v<Type, HairLobe>) {
        return {lobe.color()};
    } else {
        return {scaled_to(lobe.color, lobe.albedo())};
    }
}

}  // namespace smear
