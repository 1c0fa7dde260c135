#pragma once

// How much light each rough lobe passes on after one scattering, toward a viewer at some cosine to the normal. The
// results hold in the given `lanes` alone. An entry is integrated when it is first needed, on any thread.

#include "math/wide.hpp"

namespace smear {

/// What a GGX surface with Schlick's Fresnel term reflects in all is `scale` * F0 + `bias`.
struct SpecularAlbedo {
    Float8 scale;
    Float8 bias;
};

SpecularAlbedo specular_albedo(Float8 cosine, Float8 roughness, Mask8 lanes);

/// Of a white `GlassLobe` with that `eta` and `specular`, on both sides together.
Float8 glass_albedo(Float8 cosine, Float8 roughness, Float8 eta, Float8 specular, Mask8 lanes);

/// Of a white `SheenLobe`. It exceeds 1 where a smooth sheen is seen edge on.
Float8 sheen_albedo(Float8 cosine, Float8 roughness, Mask8 lanes);

}  // namespace smear
