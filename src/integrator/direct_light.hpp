#pragma once

#include "integrator/lighting.hpp"

namespace smear {

/// Light that eight hits would pass on, if nothing is in its way.
struct DirectLight {
    /// As in `LightSample`.
    Vec3x8 direction;
    Vec3x8 target;
    /// Weighted, and black for none.
    Rgb8 color;
};

/// Eight hits that look for light, and their random numbers.
struct LightQuery {
    Vec3x8 point;
    /// As for `LightTree::choose`.
    Vec3x8 normal;
    Float8 time;
    Float8 choice;
    Point8 u;
};

/// A glossy lobe is bright toward only some of the lights, or part of one. So a glossy hit weighs this many light
/// samples and keeps one for its shadow ray: resampled importance sampling (Talbot, Cline and Egbert 2005).
inline constexpr int glossy_candidates = 4;

/// From one light sample each.
DirectLight sample_direct_light(const Lighting& lighting, const Bsdf8& bsdf, const LightQuery& query, Mask8 active);

/// Sets the `active` lanes of `light` from `glossy_candidates` samples each, among which `pick` chooses.
void resample_direct_light(const Lighting& lighting, const Bsdf8& bsdf, const LightQuery& query, Float8 pick,
                           Mask8 active, DirectLight& light);

}  // namespace smear
