#pragma once

#include <cstdint>

#include "shading/texture.hpp"

namespace smear {

/// The scattering models. They are evaluated eight lanes at a time, so the model is a tag and not a variant.
enum class MaterialKind : std::uint8_t { lambertian, metal, dielectric, principled };

struct Material {
    MaterialKind kind = MaterialKind::lambertian;
    Rgb albedo{1, 1, 1};
    float roughness = 0;
    float metallic = 0;
    float ior = 1.5F;
    Rgb emission;
    /// The share of light that meets the surface; the rest passes straight through. It scales emission too.
    Rgb opacity{1, 1, 1};
    /// To camera rays.
    bool visible = true;

    /// Replaces `albedo`; its alpha multiplies `opacity`.
    Texture albedo_texture;
    /// Multiplies `emission`.
    Texture emission_texture;
    /// The first channels of these two replace `roughness` and `metallic`.
    Texture roughness_texture;
    Texture metallic_texture;
    /// Multiplies `opacity`: by its alpha if it has one, else by its first channel.
    Texture opacity_texture;
    /// In tangent space, with green along +v. `normal_strength` scales its tilt.
    Texture normal_texture;
    float normal_strength = 1;
};

}  // namespace smear
