#pragma once

#include <cstdint>

#include "math/vec.hpp"

namespace smear {

/// The recipes that mix lobes. Eight hits of any kinds are shaded at once, so the kind is a tag and not a variant.
enum class MaterialKind : std::uint32_t { lambertian, metal, dielectric, principled, shadow_catcher };

/// A material at one time, without its textures, as the shading of a hit reads it.
struct alignas(64) MaterialRow {
    static constexpr std::uint32_t emits = 1, textured = 2, see_through = 4, hidden = 8, varies = 16;
    /// The face of a solid that light can enter, and a sheet of glass.
    static constexpr std::uint32_t solid = 32, thin = 64;
    /// Glass that scatters paths, while lights are sampled straight through it: a solid with `clear_shadows`, or a
    /// rough sheet. Every other sheet is `sheer`, and all rays pass straight through it.
    static constexpr std::uint32_t clear = 128, sheer = 2048;
    /// Its third row differs from the defaults, and its specular colour does.
    static constexpr std::uint32_t layered = 256, tinted = 4096;
    static constexpr std::uint32_t catches_shadows = 512, unlit = 1024;
    /// As `Material::backface_culling` and `Material::is_outline`.
    static constexpr std::uint32_t culls_backfaces = 8192, outline = 16384;
    /// It lacks `Material::multiscatter`.
    static constexpr std::uint32_t single_scatter = 1U << 15;
    /// It reads the colours or the alphas of vertices.
    static constexpr std::uint32_t reads_vertices = 1U << 16;

    // The first row is all that most hits need.
    Rgb albedo;
    float roughness = 0;
    float metallic = 0;
    float ior = 0;
    MaterialKind kind = MaterialKind::lambertian;
    /// What holds at any time of the shutter.
    std::uint32_t flags = 0;

    Rgb emission;
    Rgb opacity;
    float bump_height = 0;
    std::int32_t priority = 0;

    float specular = 0;
    float transmission = 0;
    float clearcoat = 0;
    float clearcoat_roughness = 0;
    Rgb sheen;
    float sheen_roughness = 0;

    Rgb attenuation_color;
    float attenuation_distance = 0;
    Rgb specular_color;
};

}  // namespace smear
