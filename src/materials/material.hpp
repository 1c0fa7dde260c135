#pragma once

#include <cstdint>

#include "materials/texture.hpp"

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

    [[nodiscard]] bool emits() const { return max_of(emission * opacity) > 0; }
    [[nodiscard]] bool has_cutouts() const { return opacity_texture || albedo_texture.has_alpha(); }
    [[nodiscard]] bool has_textures() const {
        return albedo_texture || emission_texture || roughness_texture || metallic_texture || opacity_texture ||
               normal_texture;
    }

    [[nodiscard]] Rgb emission_at(Vec2f uv) const {
        return emission_texture ? emission * emission_texture.color_at(uv).color : emission;
    }
    [[nodiscard]] Rgb opacity_at(Vec2f uv) const {
        float mask = albedo_texture.has_alpha() ? albedo_texture.data_at(uv).alpha : 1;
        if (opacity_texture) {
            const Texel texel = opacity_texture.data_at(uv);
            mask *= opacity_texture.has_alpha() ? texel.alpha : texel.color.x;
        }
        return opacity * min(mask, 1.0F);
    }
};

}  // namespace smear
