#pragma once

#include "lights/lights.hpp"
#include "materials/bsdf.hpp"
#include "scene/settings.hpp"

namespace smear {

/// The weights that share a light between finding it on purpose and by chance.
class LightWeights {
public:
    explicit LightWeights(LightStrategy strategy) : strategy_(strategy) {}

    [[nodiscard]] bool samples_lights() const { return strategy_ != LightStrategy::bsdf_only; }

    SMEAR_INLINE Float8 on_purpose(Float8 light_pdf, Float8 bsdf_pdf) const {
        return strategy_ == LightStrategy::lights_only ? 1.0F : power_heuristic(light_pdf, bsdf_pdf);
    }

    SMEAR_INLINE Float8 by_chance(Float8 bsdf_pdf, Float8 light_pdf) const {
        if (!samples_lights()) return 1.0F;
        return select(is_finite(bsdf_pdf) & (light_pdf > 0.0F),
                      strategy_ == LightStrategy::lights_only ? 0.0F : power_heuristic(bsdf_pdf, light_pdf), 1.0F);
    }

private:
    /// Veach's, for the first of two densities. It holds for an infinite first or a zero second.
    SMEAR_INLINE static Float8 power_heuristic(Float8 own, Float8 other) { return 1.0F / (1.0F + square(other / own)); }

    LightStrategy strategy_;
};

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
    Receiver8 at;
    Float8 choice;
    Point8 u;
};

/// A glossy lobe is bright toward only some of the lights, or part of one. So a glossy hit weighs this many light
/// samples and keeps one for its shadow ray: resampled importance sampling (Talbot, Cline and Egbert 2005).
inline constexpr int glossy_candidates = 4;

/// From one light sample each.
DirectLight sample_direct_light(const Lights& lights, LightWeights weights, const Bsdf8& bsdf, const LightQuery& query,
                                Mask8 active);

/// Sets the `active` lanes of `light` from `glossy_candidates` samples each, among which `pick` chooses.
void resample_direct_light(const Lights& lights, LightWeights weights, const Bsdf8& bsdf, const LightQuery& query,
                           Float8 pick, Mask8 active, DirectLight& light);

}  // namespace smear
