#pragma once

#include "materials/extended_row.hpp"
#include "materials/microfacet.hpp"

namespace smear {

/// A distribution of microfacets that may be anisotropic, and of any `FacetDistribution`. The normal is +Z.
struct Facets8 {
    /// The roughness along `tangent`, which is a unit vector, and across it.
    Float8 along;
    Float8 across;
    Vec2<Float8> tangent{1.0F, 0.0F};
    /// As `SurfaceModel::bits`.
    Uint8 model = 0U;
    /// As for `smith_shadowing`.
    Mask8 is_correlated{};

    /// The pdf with which `sample` gives `half`, divided by dot(view, half).
    [[nodiscard]] Float8 pdf_over_cosine(const Vec3x8& view, const Vec3x8& half) const;
    /// The share of the light that leaves a sampled facet toward `light`, and meets no other.
    [[nodiscard]] Float8 unshadowed(const Vec3x8& view, const Vec3x8& light) const;
    /// A facet's normal. For GGX and Beckmann it is from the distribution of visible normals.
    [[nodiscard]] Vec3x8 sample(const Vec3x8& view, Point8 u) const;

    /// The same direction in the frame of `tangent`.
    SMEAR_INLINE Vec3x8 turned(const Vec3x8& v) const {
        return {mul_add(v.x, tangent.x, v.y * tangent.y), v.y * tangent.x - v.x * tangent.y, v.z};
    }

private:
    [[nodiscard]] Float8 masking(const Vec3x8& direction) const;
};

}  // namespace smear
