#pragma once

#include <cstdint>

#include "math/vec.hpp"

#include "materials/extended_row.hpp"

namespace smear {

/// Selects how lobes are combined. Eight hits of any kinds are shaded at once, so this is a tag and not a variant.
enum class MaterialKind : std::uint32_t {
    lambertian,
    metal,
    dielectric,
    principled,
    shadow_catcher,
    toon,
    holdout,
    hair
};

/// A material's untextured parameters at one time, packed for SIMD gathers.
struct alignas(64) MaterialRow {
    static constexpr std::uint32_t emits = 1, textured = 2, see_through = 4, hidden = 8, varies = 16;
    /// A transmissive surface: the boundary of a solid, or a thin-walled sheet.
    static constexpr std::uint32_t solid = 32, thin = 64;
    /// `clear` glass scatters paths, but shadow rays pass straight through it: a solid with `clear_shadows`, or a rough
    /// sheet. Every other sheet is `sheer`: all rays pass straight through it.
    static constexpr std::uint32_t clear = 128, sheer = 2048;
    /// `layered`: its `Layers8` parameters differ from the defaults. `tinted`: its specular colour is not white.
    static constexpr std::uint32_t layered = 256, tinted = 4096;
    static constexpr std::uint32_t catches_shadows = 512, unlit = 1024;
    /// As `Material::backface_culling` and `Material::is_outline`.
    static constexpr std::uint32_t culls_backfaces = 8192, outline = 16384;
    /// `Material::multiscatter` is off.
    static constexpr std::uint32_t single_scatter = 1U << 15;
    /// It reads the colours or the alphas of vertices.
    static constexpr std::uint32_t reads_vertices = 1U << 16;
    /// Its `GlassTint` is `crossing`, or `all`.
    static constexpr std::uint32_t tints_crossing = 1U << 17, tints_all = 1U << 18;
    /// As in `Material`.
    static constexpr std::uint32_t as_blender = 1U << 21, has_graph = 1U << 30;
    /// It needs its `ExtendedRow`.
    static constexpr std::uint32_t extended = 1U << 31;

    // Most hits need only these first eight words.
    Rgb albedo;
    float roughness = 0;
    float metallic = 0;
    float ior = 0;
    MaterialKind kind = MaterialKind::lambertian;
    /// A flag is set if it applies at any time in the shutter interval.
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

/// Every property of a material at one time.
struct MaterialRows {
    MaterialRow plain;
    ExtendedRow extended;
};

}  // namespace smear
