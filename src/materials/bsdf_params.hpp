#pragma once

#include <cstddef>

#include "materials/material_row.hpp"
#include "math/wide.hpp"

namespace smear {

/// What a principled material has beyond its base, at eight hits.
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
    Rgb8 albedo;
    Float8 roughness;
    Float8 metallic;
    /// Over the index on the other side of the surface.
    Float8 ior;
    /// A `MaterialKind`.
    Uint8 kind;
    /// Of its `MaterialRow`.
    Uint8 flags = 0U;
    /// Any that differ from the defaults need the flag `MaterialRow::layered`.
    Layers8 layers{};
    /// Multiplies what a surface that is not metal reflects head on. Any but white needs the flag
    /// `MaterialRow::tinted`.
    Rgb8 specular_color = Rgb8::all(1.0F);

    /// Where rough lobes get back the light that scatters more than once among their facets.
    SMEAR_INLINE Mask8 multiscatter() const { return ~has_bits(flags, MaterialRow::single_scatter); }

    /// `row(i)` is the address of lane i's `MaterialRow`.
    template <class Row>
    SMEAR_INLINE static BsdfParams8 gather(Row row) {
        static_assert(offsetof(MaterialRow, albedo) == 0 && offsetof(MaterialRow, kind) == 6 * sizeof(float));
        const auto a = gather_columns(row);
        BsdfParams8 params{{a[0], a[1], a[2]}, a[3], a[4], a[5], bits_of(a[6]), bits_of(a[7])};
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

/// How eight surfaces lie. The vectors are of unit length, and the normals are on the viewer's side.
struct ShadingFrame8 {
    Vec3x8 view;
    Vec3x8 geometric_normal;
    Vec3x8 shading_normal;
    /// Where the shading normal, or the coat's, differs from `horizon`.
    Mask8 bent;
    /// Where the viewer is outside.
    Mask8 outside;
    /// The clearcoat's own, or zero where that is the shading normal.
    Vec3x8 coat_normal{};
    /// An opaque surface takes no light from behind the plane with this normal.
    Vec3x8 horizon = geometric_normal;
};

}  // namespace smear
