#pragma once

#include <cstddef>

#include "materials/material_row.hpp"
#include "math/wide.hpp"

namespace smear {

/// The specular, transmission, clearcoat and sheen parameters of a principled material, at eight hits.
struct Layers8 {
    Float8 specular = 1.0F;
    Float8 transmission = 0.0F;
    Float8 clearcoat = 0.0F;
    Float8 clearcoat_roughness = 0.0F;
    Rgb8 sheen{};
    Float8 sheen_roughness = 0.0F;
};

/// A material's parameters at eight hits.
struct BsdfParams8 {
    /// Further `flags`, by which a path takes a lobe from solid glass.
    static constexpr std::uint32_t never_reflects = 1U << 19, never_refracts = 1U << 20;

    Rgb8 albedo;
    Float8 roughness;
    Float8 metallic;
    /// The relative index of refraction: the material's over that of the medium outside it.
    Float8 ior;
    /// A `MaterialKind`.
    Uint8 kind;
    /// The flags of its `MaterialRow`.
    Uint8 flags = 0U;
    /// Any that differ from the defaults need the flag `MaterialRow::layered`.
    Layers8 layers{};
    /// Multiplies the dielectric F0. Any value but white needs the flag `MaterialRow::tinted`.
    Rgb8 specular_color = Rgb8::all(1.0F);
    /// It must be set if any lane has the flag `MaterialRow::extended`.
    ExtendedParams8* extended = nullptr;

    SMEAR_INLINE Mask8 is(MaterialKind own) const { return equal(kind, static_cast<std::uint32_t>(own)); }
    SMEAR_INLINE Mask8 has(std::uint32_t bits) const { return has_bits(flags, bits); }

    /// The principled lanes that neither mirror nor refract. Only Blender's model can do without a highlight.
    SMEAR_INLINE Mask8 is_dull() const {
        return is(MaterialKind::principled) & has(MaterialRow::as_blender) &
               (max(max(layers.specular, metallic), max(layers.transmission, layers.clearcoat)) <= 0.0F);
    }
    /// The lanes with a lobe that mirrors or refracts, which needs a normal that faces the view.
    SMEAR_INLINE Mask8 has_facets() const {
        return ~(is(MaterialKind::lambertian) | is(MaterialKind::toon) | is_dull());
    }

    /// The lanes of glass and of translucent sheets. Their bumps lose light below the triangle, and those of opaque
    /// surfaces below the horizon.
    SMEAR_INLINE Mask8 lets_light_through() const {
        const Mask8 glass = has(MaterialRow::solid | MaterialRow::thin) &
                            (~is(MaterialKind::principled) | ((layers.transmission > 0.0F) & (metallic < 1.0F)));
        return extended == nullptr ? glass
                                   : glass | (has(MaterialRow::extended) & (extended->diffuse_transmission > 0.0F));
    }

    /// The lanes whose rough lobes get multiple-scattering energy compensation.
    SMEAR_INLINE Mask8 multiscatter() const { return ~has_bits(flags, MaterialRow::single_scatter); }

    /// `row(i)` is the address of lane i's `MaterialRow`.
    template <class Row>
    SMEAR_INLINE static BsdfParams8 gather(Row row) {
        static_assert(offsetof(MaterialRow, albedo) == 0 && offsetof(MaterialRow, kind) == 6 * sizeof(float));
        const auto a = gather_columns(row);
        BsdfParams8 params;
        params.albedo = {a[0], a[1], a[2]};
        params.roughness = a[3];
        params.metallic = a[4];
        params.ior = a[5];
        params.kind = bits_of(a[6]);
        params.flags = bits_of(a[7]);
        if (any(has_bits(params.flags, MaterialRow::layered))) {
            static_assert(offsetof(MaterialRow, sheen_roughness) ==
                          offsetof(MaterialRow, specular) + 7 * sizeof(float));
            const auto b = gather_columns([&](int i) { return &row(i)->specular; });
            params.layers = {b[0], b[1], b[2], b[3], {b[4], b[5], b[6]}, b[7]};
        }
        if (const Mask8 tinted = has_bits(params.flags, MaterialRow::tinted); any(tinted)) {
            static_assert(offsetof(MaterialRow, specular_color) ==
                          offsetof(MaterialRow, attenuation_color) + 4 * sizeof(float));
            const auto c = gather_columns([&](int i) { return &row(i)->attenuation_color; });
            params.specular_color = select(tinted, Rgb8{c[4], c[5], c[6]}, params.specular_color);
        }
        return params;
    }
};

/// The shading geometry of eight hits, in world space. All vectors are normalised, and the normals face the viewer.
struct ShadingFrame8 {
    /// Two normals count as one if their cosine is at least this.
    static constexpr float same_normal_cosine = 0.99999F;

    Vec3x8 view;
    Vec3x8 geometric_normal;
    Vec3x8 shading_normal;
    /// The lanes where the shading normal or the clearcoat normal differs from `horizon`.
    Mask8 bent;
    /// The lanes where the viewer is outside the object.
    Mask8 outside;
    /// The clearcoat normal, or zero where it is the shading normal.
    Vec3x8 coat_normal{};
    /// An opaque surface takes no light from behind the plane with this normal.
    Vec3x8 horizon = geometric_normal;
    /// Above 0 where bumps shadow each other: the GGX alpha of a surface with such slopes (Conty Estevez, Lecocq and
    /// Stein 2019, "A Microfacet-Based Shadowing Function to Solve the Bump Terminator Problem").
    Float8 bump_alpha = 0.0F;
    /// In those lanes, the normal of diffuse lobes. The shading normal may have been turned from it, to keep its mirror
    /// direction above the surface.
    Vec3x8 diffuse_normal{};
};

}  // namespace smear
