#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include "materials/material.hpp"

namespace smear {

/// A number or colour of a glTF material that KHR_animation_pointer can drive.
struct MaterialPointer {
    /// What follows "/materials/N/".
    std::string_view path;
    /// The numbers in one value. A fourth is the opacity, if the material `uses_alpha`.
    std::size_t width = 1;
    /// Two pointers drive `emission`, which is the product of the emissive factor (3 wide) and strength (1 wide).
    AnimatedValue Material::*property = nullptr;
    /// From glTF's unit to the property's.
    double scale = 1;
};

inline constexpr std::array<MaterialPointer, 24> material_pointers{{
    {"pbrMetallicRoughness/baseColorFactor", 4, &Material::albedo},
    {"pbrMetallicRoughness/metallicFactor", 1, &Material::metallic},
    {"pbrMetallicRoughness/roughnessFactor", 1, &Material::roughness},
    {"emissiveFactor", 3, &Material::emission},
    {"extensions/KHR_materials_emissive_strength/emissiveStrength", 1, &Material::emission},
    {"extensions/KHR_materials_ior/ior", 1, &Material::ior},
    {"extensions/KHR_materials_specular/specularFactor", 1, &Material::specular},
    {"extensions/KHR_materials_specular/specularColorFactor", 3, &Material::specular_color},
    {"extensions/KHR_materials_transmission/transmissionFactor", 1, &Material::transmission},
    {"extensions/KHR_materials_volume/attenuationColor", 3, &Material::attenuation_color},
    {"extensions/KHR_materials_volume/attenuationDistance", 1, &Material::attenuation_distance},
    {"extensions/KHR_materials_clearcoat/clearcoatFactor", 1, &Material::clearcoat},
    {"extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor", 1, &Material::clearcoat_roughness},
    {"extensions/KHR_materials_sheen/sheenColorFactor", 3, &Material::sheen},
    {"extensions/KHR_materials_sheen/sheenRoughnessFactor", 1, &Material::sheen_roughness},
    {"extensions/KHR_materials_anisotropy/anisotropyStrength", 1, &Material::anisotropy},
    {"extensions/KHR_materials_anisotropy/anisotropyRotation", 1, &Material::anisotropy_rotation, degrees(1)},
    {"extensions/KHR_materials_iridescence/iridescenceFactor", 1, &Material::thin_film_weight},
    {"extensions/KHR_materials_iridescence/iridescenceIor", 1, &Material::thin_film_ior},
    {"extensions/KHR_materials_iridescence/iridescenceThicknessMinimum", 1, &Material::thin_film_least_thickness},
    {"extensions/KHR_materials_iridescence/iridescenceThicknessMaximum", 1, &Material::thin_film_thickness},
    {"extensions/KHR_materials_dispersion/dispersion", 1, &Material::dispersion},
    {"extensions/KHR_materials_diffuse_transmission/diffuseTransmissionFactor", 1, &Material::diffuse_transmission},
    {"extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorFactor", 3,
     &Material::diffuse_transmission_color},
}};

/// Null if `path` names nothing that can vary.
inline const MaterialPointer* find_material_pointer(std::string_view path) {
    const auto* found = std::ranges::find(material_pointers, path, &MaterialPointer::path);
    return found == material_pointers.end() ? nullptr : found;
}

}  // namespace smear
