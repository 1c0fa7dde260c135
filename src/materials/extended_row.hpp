// The parameters that most surfaces leave alone. They have a row of their own, which only the hits that need it read.
#pragma once

#include <cstdint>

#include "math/wide.hpp"

namespace smear {

enum class FacetDistribution : std::uint8_t { ggx, beckmann, ashikhmin_shirley };
enum class SheenModel : std::uint8_t { charlie, microfiber, velvet };
/// How light enters a surface that it scatters below. `skin` also reads the radius as a diffusion length.
enum class SubsurfaceMethod : std::uint8_t { diffuse, refracted, skin };

/// Chiang's fibre, or one of two simple lobes around a fibre.
enum class HairModel : std::uint8_t { chiang, reflection, transmission };

/// The choices among models of scattering.
struct SurfaceModel {
    FacetDistribution distribution = FacetDistribution::ggx;
    SheenModel sheen = SheenModel::charlie;
    SubsurfaceMethod subsurface = SubsurfaceMethod::diffuse;
    /// Its metal reflects by `conductor_ior` and `conductor_extinction`.
    bool is_conductor = false;
    /// Without this, its glass only refracts.
    bool reflects = true;
    /// A toon surface is bright around the mirror direction, and not around its normal.
    bool is_glossy = false;
    HairModel hair = HairModel::chiang;

    static constexpr std::uint32_t beckmann = 1, ashikhmin_shirley = 2, microfiber = 4, velvet = 8,
                                   refracted_entry = 16, skin = 32, conductor = 64, only_refracts = 128, glossy = 256,
                                   hair_reflection = 512, hair_transmission = 1024;

    [[nodiscard]] constexpr std::uint32_t bits() const {
        return static_cast<std::uint32_t>(distribution) | static_cast<std::uint32_t>(sheen) << 2 |
               static_cast<std::uint32_t>(subsurface) << 4 | (is_conductor ? conductor : 0) |
               (reflects ? 0 : only_refracts) | (is_glossy ? glossy : 0) | static_cast<std::uint32_t>(hair) << 9;
    }
};

/// As in `Material`, for one hit or for eight.
template <class Float, class Bits>
struct alignas(32) ExtendedValues {
    static constexpr std::size_t word_count = 48;

    /// As `SurfaceModel::bits`.
    Bits model{};
    Float diffuse_roughness{};
    Float diffuse_transmission{};
    Vec3<Float> diffuse_transmission_color;
    Float anisotropy{};
    Float anisotropy_rotation{};
    Vec3<Float> edge_color;
    Vec3<Float> conductor_ior;
    Vec3<Float> conductor_extinction;
    Float thin_film_weight{};
    Float thin_film_thickness{};
    Float thin_film_least_thickness{};
    Float thin_film_ior{};
    Float clearcoat_ior{};
    Vec3<Float> clearcoat_color;
    Float dispersion{};
    Float subsurface{};
    Vec3<Float> subsurface_radius;
    Float subsurface_scale{};
    Float subsurface_anisotropy{};
    Float subsurface_ior{};
    Float toon_size{};
    Float toon_blend{};
    Float melanin{};
    Float melanin_redness{};
    Vec3<Float> absorption;
    Float radial_roughness{};
    Float hair_coat{};
    Float cuticle_tilt{};
    /// A floor on the variances of hair's lobes, which a path may raise.
    Float least_hair_spread{};
    /// The direction, in world space, along which an anisotropic surface is roughest. It is zero in a row.
    Vec3<Float> tangent;
    /// 1 on a strand that is much thinner than the ray's cone. It is zero in a row.
    Float is_unresolved{};
};

using ExtendedRow = ExtendedValues<float, std::uint32_t>;
using ExtendedParams8 = ExtendedValues<Float8, Uint8>;
static_assert(sizeof(ExtendedRow) == ExtendedRow::word_count * sizeof(float) &&
              sizeof(ExtendedParams8) == lane_count * sizeof(ExtendedRow));

}  // namespace smear
