#pragma once

#include "lights/lights.hpp"
#include "materials/bsdf.hpp"

namespace smear {

/// Light that eight hits would pass on, if nothing is in its way.
struct DirectLight {
    /// As in `LightSample`.
    Vec3x8 direction;
    Vec3x8 target;
    /// Weighted, and black for none.
    Rgb8 color;
    /// As in `LightSample`.
    Float8 left_out;
    Uint8 emitter;

    /// About how much it gives.
    SMEAR_INLINE Float8 worth() const { return (color.x + color.y + color.z) * left_out; }
};

/// Eight hits that look for light, and their random numbers.
struct LightQuery {
    LightSampleContext8 at;
    Float8 choice;
    Point8 u;
    /// Where the bounce takes no share of the light that can be sampled.
    Mask8 alone{};
    /// Where no light counts that is not on the side of `side`, which may be zero.
    Mask8 one_way{};
    Vec3x8 side;
};

/// A glossy lobe is bright toward only some of the lights, or part of one. So a glossy hit weighs this many light
/// samples and keeps one for its shadow ray: resampled importance sampling (Talbot, Cline and Egbert 2005).
inline constexpr int glossy_candidates = 4;

/// One sample of a source for each of the `active` lanes. Those that are `glossy` weigh `glossy_candidates`, among
/// which `pick` chooses.
DirectLight sample_direct_light(const Lights& lights, LightSource source, MisWeights weights, const Bsdf8& bsdf,
                                LightQuery query, Float8 pick, Mask8 active, Mask8 glossy);

}  // namespace smear
