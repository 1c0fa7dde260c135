#pragma once

#include "integrator/path_tracer.hpp"

namespace smear {

/// Sums over the samples of one pixel that hit shadow catchers. The shadow is a ratio of sums, not a mean of ratios.
struct CaughtShadow {
    double count = 0;
    double reached = 0;
    double open = 0;
    /// The sums of their backdrop colours and of their depths.
    Vec3d behind;
    double depth = 0;

    void add(const FirstHit& hit, const FirstHit::Catch& caught) {
        ++count;
        reached += std::isfinite(caught.reached) ? caught.reached : 0;
        open += std::isfinite(caught.open) ? caught.open : 0;
        behind += caught.behind.as<double>();
        depth += hit.z();
    }

    /// The fraction of the catcher's light that other objects block. A value within rounding error of 0 is 0.
    [[nodiscard]] double darkness() const {
        constexpr double least = 1e-5;
        return open > 0 && reached < open * (1 - least) ? 1 - reached / open : 0;
    }
};

}  // namespace smear
