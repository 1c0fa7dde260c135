#pragma once

namespace smear {

/// Upper bounds on how the points of a body move, in world space, over a span of time.
struct Sweep {
    /// No two positions of one point are farther apart. Finite for any span.
    double reach = 0;
    /// No point accelerates faster. Infinite if the span holds a jump or a kink, or the curve has no such bound.
    double acceleration = 0;
    /// The summed phase, in radians, of all that turns or rings: over a span with little, samples cannot miss a swing.
    double phase = 0;
    /// No surface normal changes by a larger angle, in radians.
    double tilt = 0;
};

}  // namespace smear
