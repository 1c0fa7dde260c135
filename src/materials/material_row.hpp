#pragma once

#include <cstdint>

#include "math/vec.hpp"

namespace smear {

/// The recipes that mix lobes. Eight hits of any kinds are shaded at once, so the kind is a tag and not a variant.
enum class MaterialKind : std::uint32_t { lambertian, metal, dielectric, principled };

/// A material at one time, without its textures, as the shading of a hit reads it.
struct alignas(64) MaterialRow {
    static constexpr std::uint32_t emits = 1, textured = 2, see_through = 4, hidden = 8, varies = 16;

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
};

}  // namespace smear
