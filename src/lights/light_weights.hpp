#pragma once

#include "lights/light_strategy.hpp"
#include "math/wide.hpp"

namespace smear {

/// The weights that share a light between finding it on purpose and by chance.
class LightWeights {
public:
    explicit LightWeights(LightStrategy strategy) : strategy_(strategy) {}

    [[nodiscard]] bool samples_lights() const { return strategy_ != LightStrategy::bsdf_only; }

    SMEAR_INLINE Float8 on_purpose(Float8 light_pdf, Float8 bsdf_pdf) const {
        return strategy_ == LightStrategy::lights_only ? 1.0F : balance_heuristic(light_pdf, bsdf_pdf);
    }

    SMEAR_INLINE Float8 by_chance(Float8 bsdf_pdf, Float8 light_pdf) const {
        if (!samples_lights()) return 1.0F;
        return select((bsdf_pdf >= 0.0F) & (bsdf_pdf < infinity_f) & (light_pdf > 0.0F),
                      strategy_ == LightStrategy::lights_only ? 0.0F : balance_heuristic(bsdf_pdf, light_pdf), 1.0F);
    }

private:
    /// Veach's, for the first of two densities. It holds for an infinite first or a zero second.
    SMEAR_INLINE static Float8 balance_heuristic(Float8 own, Float8 other) { return 1.0F / (1.0F + other / own); }

    LightStrategy strategy_;
};

}  // namespace smear
