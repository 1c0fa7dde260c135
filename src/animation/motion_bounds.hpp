#pragma once

#include <array>

#include "animation/curve.hpp"

namespace smear {

/// What a motion does over a span of time. Slopes and bends are for each second, and are infinite across a breakpoint.
/// On a shortest arc, the first angle's bounds are those of the angle along the arc, and the other two are still.
struct MotionBounds {
    std::array<CurveBounds, 3> axes;
    /// Of any ringing, in radians a second.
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

/// a * b for two bounds, where no change at all outweighs an unbounded rate.
inline double bound_product(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

}  // namespace smear
