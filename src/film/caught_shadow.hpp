#pragma once

#include "integrator/path_tracer.hpp"

namespace smear {

/// The samples of one pixel that lie on shadow catchers. The shadow is a ratio of their sums, and no mean of ratios.
struct CaughtShadow {
    double count = 0;
    double reached = 0;
    double open = 0;
    /// The sums of their colours and depths.
    Vec3d behind;
    double depth = 0;

    void add(const FirstHit& hit, const FirstHit::Catch& caught) {
        ++count;
        reached += std::isfinite(caught.reached) ? caught.reached : 0;
        open += std::isfinite(caught.open) ? caught.open : 0;
        behind += caught.behind.as<double>();
        depth += hit.z();
    }

    /// The share of the light that other objects keep from the catcher. One that is lost in rounding is 0.
    [[nodiscard]] double darkness() const {
        constexpr double least = 1e-5;
        return open > 0 && reached < open * (1 - least) ? 1 - reached / open : 0;
    }
};

}  // namespace smear
