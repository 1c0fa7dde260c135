// Microfacet lobes with any distribution and any Fresnel term, which `SpecularLobe` and `GlassLobe` are quick cases of.
#pragma once

#include "materials/facets.hpp"
#include "materials/fresnel.hpp"
#include "materials/lobe.hpp"

namespace smear {

/// The reflectance of a face of a dielectric, which may have a tint and a film.
struct DielectricFresnel8 {
    Rgb8 fresnel_0;
    Float8 eta = 1.0F;
    /// It rises from `fresnel_0` as the exact reflectance for `eta` does, and not as Schlick's.
    Mask8 is_exact{};
    ThinFilm8 film;

    [[nodiscard]] Rgb8 at(Float8 cosine) const;
};

/// The reflectance of a metal, which may have a film: Schlick's with a dip at 82 degrees (Kutz et al. 2021), or a
/// conductor's.
struct MetalFresnel8 {
    Rgb8 fresnel_0;
    Rgb8 fresnel_90;
    Rgb8 dip;
    /// Set where it is a conductor or has a film.
    ComplexIndex8 index;
    Mask8 is_conductor{};
    ThinFilm8 film;

    [[nodiscard]] Rgb8 at(Float8 cosine) const;
};

/// Reflection by a sum of a constant, a dielectric and a metal.
struct FacetLobe {
    static constexpr std::uint32_t kinds = LobeKind::glossy;

    Facets8 facets;
    /// The geometric mean of its two roughnesses.
    Float8 alpha;
    Mask8 is_mirror;
    Rgb8 constant;
    Rgb8 dielectric_weight;
    Rgb8 metal_weight;
    DielectricFresnel8 dielectric;
    MetalFresnel8 metal;
    /// Its approximate directional albedo.
    Float8 reflected = 0.0F;

    SMEAR_INLINE Mask8 is_delta() const { return is_mirror; }
    [[nodiscard]] Float8 albedo() const;
    [[nodiscard]] BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const;
    [[nodiscard]] LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) const;
    [[nodiscard]] Rgb8 fresnel_at(Float8 cosine) const;
};

/// Reflection and refraction at the boundary of a solid.
struct FacetGlassLobe {
    static constexpr std::uint32_t kinds = LobeKind::glossy | LobeKind::transmission;

    Facets8 facets;
    DielectricFresnel8 fresnel;
    // These are as in `GlassLobe`.
    Rgb8 tint;
    Rgb8 weight;
    Float8 specular;
    Float8 alpha;
    Mask8 is_smooth;
    Float8 share;

    SMEAR_INLINE Mask8 is_delta() const { return is_smooth; }
    SMEAR_INLINE Float8 albedo() const { return share; }
    [[nodiscard]] BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const;
    [[nodiscard]] LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) const;
    [[nodiscard]] Rgb8 reflectance_at(Float8 cosine) const;
};

}  // namespace smear
