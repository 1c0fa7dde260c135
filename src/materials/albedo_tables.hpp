#pragma once

// Directional albedo tables of the rough lobes, for single scattering, by view cosine and roughness. Results are valid
// only in the given `lanes`. An entry is integrated when it is first needed, on any thread.

#include "math/wide.hpp"

#include "materials/facets.hpp"

namespace smear {

/// The directional albedo of GGX reflection with Schlick's Fresnel term is `scale` * F0 + `bias`.
struct SpecularAlbedo {
    Float8 scale;
    Float8 bias;
};

/// `correlated` is as for `smith_shadowing`.
SpecularAlbedo specular_albedo(Float8 cosine, Float8 roughness, Mask8 correlated, Mask8 lanes);

/// The correlated `bias` with `exact_fresnel_weight` in place of Schlick's, for an `eta` of at least 1.
Float8 exact_fresnel_bias(Float8 cosine, Float8 roughness, Float8 eta, Mask8 lanes);

/// The directional albedo of a white `GlassLobe` with that `eta` and `specular`: reflection plus transmission.
Float8 glass_albedo(Float8 cosine, Float8 roughness, Float8 eta, Float8 specular, Mask8 correlated, Mask8 lanes);

/// The directional albedo of a white `SheenLobe`. It exceeds 1 at grazing angles if the roughness is low.
Float8 sheen_albedo(Float8 cosine, Float8 roughness, Mask8 lanes);

/// The same for a white `VelvetLobe`.
Float8 velvet_albedo(Float8 cosine, Float8 roughness, Mask8 lanes);

/// As `specular_albedo`, for GGX facets that may be anisotropic. They must be roughest along their tangent.
SpecularAlbedo anisotropic_albedo(const Facets8& facets, const Vec3x8& view, Mask8 lanes);

}  // namespace smear
