#pragma once

#include "lights/lights.hpp"
#include "materials/bsdf.hpp"

namespace smear {

/// The unshadowed contributions of light samples at eight hits.
struct DirectLight {
    /// As in `LightSample`.
    Vec3x8 direction;
    Vec3x8 target;
    /// f * cos * L * (MIS weight) / pdf, without the path's throughput. Black if there is no sample.
    Rgb8 color;
    /// As in `LightSample`.
    Float8 left_out;
    Uint8 emitter;

    /// The scalar estimate of the contribution, which drives resampling and shadow-ray roulette.
    SMEAR_INLINE Float8 worth() const { return (color.x + color.y + color.z) * left_out; }
};

/// The reference points and random numbers for light samples at eight hits.
struct LightQuery {
    LightSampleContext8 at;
    Float8 choice;
    Point8 u;
    /// Lanes whose light sample has MIS weight 1, because the BSDF sample gets none for such lights.
    Mask8 alone{};
    /// Lanes that reject a light sample unless dot(direction, `side`) > 0. A zero `side` rejects all.
    Mask8 one_way{};
    Vec3x8 side;
};

/// A glossy lobe is bright toward only some of the lights, or part of one. So a glossy hit draws this many light
/// samples and keeps one for its shadow ray: resampled importance sampling (RIS; Talbot, Cline and Egbert 2005).
inline constexpr int glossy_candidates = 4;

/// Takes one light sample of `source` for each `active` lane. The `glossy` lanes resample it from `glossy_candidates`
/// candidates, with the random number `pick`.
DirectLight sample_direct_light(const Lights& lights, LightSource source, MisWeights weights, const Bsdf8& bsdf,
                                const LightQuery& query, Float8 pick, Mask8 active, Mask8 glossy);

}  // namespace smear
