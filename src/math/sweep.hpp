#pragma once

namespace smear {

/// Upper bounds on how the points of an object move, in world space, over a span of time.
struct Sweep {
    /// No two positions of one point are farther apart. Finite for any span.
    double reach = 0;
    /// No point accelerates faster. Infinite if the span holds a jump or a kink (a discontinuity in position or in
    /// velocity), or the curve has no such bound.
    double acceleration = 0;
    /// The summed phase, in radians, of all rotation and oscillation. If it is small, sampling the span cannot alias.
    double phase = 0;
    /// No surface normal changes by a larger angle, in radians.
    double tilt = 0;
};

}  // namespace smear
