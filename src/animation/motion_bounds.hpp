#pragma once

#include <array>

#include "animation/curve.hpp"

namespace smear {

/// Bounds on a motion over a span of time. Derivatives are with respect to seconds, and are infinite across a
/// breakpoint. Under slerp, the first axis bounds the angle along the arc, and the other two are constant.
struct MotionBounds {
    std::array<CurveBounds, 3> axes;
    /// The angular frequency of any oscillation, in radians a second.
    double frequency = 0;

    /// Widens these to hold the bounds of another piece of the same motion too.
    void join(const MotionBounds& other) {
        for (int i = 0; i < 3; ++i) {
            CurveBounds& own = axes[i];
            own.range.grow(other.axes[i].range.low);
            own.range.grow(other.axes[i].range.high);
            own.slope = own.bend = own.range.low < own.range.high ? infinity : 0;
        }
    }
};

/// The product of two bounds, with 0 times infinity defined as 0.
inline double bound_product(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

}  // namespace smear
