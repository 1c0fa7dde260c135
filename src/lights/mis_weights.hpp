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

/// Multiple importance sampling (MIS) of light samples and BSDF samples, by the balance heuristic or, if it
/// `squares`, the power heuristic (Veach and Guibas 1995).
class MisWeights {
public:
    explicit MisWeights(LightStrategy strategy, bool squares = false) : strategy_(strategy), squares_(squares) {}

    [[nodiscard]] bool samples_lights() const { return strategy_ != LightStrategy::bsdf_only; }

    /// `rival_pdf` is that of another source's light samples, which can find the same light.
    SMEAR_INLINE Float8 of_light_sample(Float8 light_pdf, Float8 bsdf_pdf, Float8 rival_pdf = 0.0F) const {
        const Float8 both = light_pdf + rival_pdf;
        return (strategy_ == LightStrategy::lights_only ? 1.0F : heuristic(both, bsdf_pdf)) *
               select(rival_pdf > 0.0F, light_pdf / both, 1.0F);
    }

    /// That weight over `light_pdf`.
    SMEAR_INLINE Float8 per_light_pdf(Float8 light_pdf, Float8 bsdf_pdf, Float8 rival_pdf) const {
        if (strategy_ == LightStrategy::lights_only || squares_)
            return of_light_sample(light_pdf, bsdf_pdf, rival_pdf) / light_pdf;
        return 1.0F / (light_pdf + rival_pdf + bsdf_pdf);
    }

    SMEAR_INLINE Float8 of_bsdf_sample(const BsdfMisState8& bsdf, Float8 light_pdf) const {
        if (!samples_lights()) return 1.0F;
        const Float8 shared =
            strategy_ == LightStrategy::lights_only ? 0.0F : select(bsdf.yields, 0.0F, heuristic(bsdf.pdf, light_pdf));
        return select(bsdf.is_shared & (light_pdf > 0.0F), shared, 1.0F);
    }

private:
    /// own / (own + other), in a form that is valid for an infinite `own` or a zero `other`.
    SMEAR_INLINE Float8 heuristic(Float8 own, Float8 other) const {
        const Float8 ratio = other / own;
        return 1.0F / (1.0F + (squares_ ? ratio * ratio : ratio));
    }

    LightStrategy strategy_;
    bool squares_;
};

}  // namespace smear
