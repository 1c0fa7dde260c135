#pragma once

#include <cstdint>

#include "math/vec.hpp"

namespace smear {

/// The recipes that mix lobes. Eight hits of any kinds are shaded at once, so the kind is a tag and not a variant.
enum class MaterialKind : std::uint32_t { lambertian, metal, dielectric, principled, shadow_catcher };

/// A material at one time, without its textures, as the shading of a hit reads it.
struct alignas(64) MaterialRow {
    static constexpr std::uint32_t emits = 1, textured = 2, see_through = 4, hidden = 8, varies = 16;
    /// The face of a solid that light can enter, a sheet that light passes straight through, and a solid that lights
    /// are sampled through.
    static constexpr std::uint32_t solid = 32, thin = 64, clear = 128;
    /// Its third row differs from the defaults.
    static constexpr std::uint32_t layered = 256;
    static constexpr std::uint32_t catches_shadows = 512, unlit = 1024;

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
};

}  // namespace smear
