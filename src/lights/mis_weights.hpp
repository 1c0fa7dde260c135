#pragma once

#include "lights/light_strategy.hpp"
#include "math/wide.hpp"

namespace smear {

/// What MIS needs to know about eight BSDF samples, to weight them against the light samples of the same vertices.
struct BsdfMisState8 {
    /// The BSDF pdf divided by the number of light samples.
    Float8 pdf;
    /// `is_shared`: light sampling could have found the same light. `yields`: if so, the BSDF sample's weight is 0.
    Mask8 is_shared;
    Mask8 yields;
};

/// Multiple importance sampling (MIS) of light samples and BSDF samples, by the balance heuristic (Veach and Guibas
/// 1995).
class MisWeights {
public:
    explicit MisWeights(LightStrategy strategy) : strategy_(strategy) {}

    [[nodiscard]] bool samples_lights() const { return strategy_ != LightStrategy::bsdf_only; }

    SMEAR_INLINE Float8 of_light_sample(Float8 light_pdf, Float8 bsdf_pdf) const {
        return strategy_ == LightStrategy::lights_only ? 1.0F : balance_heuristic(light_pdf, bsdf_pdf);
    }

    SMEAR_INLINE Float8 of_bsdf_sample(const BsdfMisState8& bsdf, Float8 light_pdf) const {
        if (!samples_lights()) return 1.0F;
        const Float8 shared = strategy_ == LightStrategy::lights_only
                                  ? 0.0F
                                  : select(bsdf.yields, 0.0F, balance_heuristic(bsdf.pdf, light_pdf));
        return select(bsdf.is_shared & (light_pdf > 0.0F), shared, 1.0F);
    }

private:
    /// own / (own + other), in a form that is valid for an infinite `own` or a zero `other`.
    SMEAR_INLINE static Float8 balance_heuristic(Float8 own, Float8 other) { return 1.0F / (1.0F + other / own); }

    LightStrategy strategy_;
};

}  // namespace smear
