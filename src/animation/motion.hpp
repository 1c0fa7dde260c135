#pragma once

#include <vector>

#include "animation/motion_bounds.hpp"
#include "math/pose.hpp"
#include "math/time_span.hpp"

namespace smear {

/// An animation curve of up to three components, as a pure function of time. Every kind of animation implements this
/// interface, and no other code depends on the kinds.
class Motion {
public:
    virtual ~Motion() = default;

    /// At a jump, the value after it.
    [[nodiscard]] virtual Vec3d at(double time) const = 0;
    /// For a field of Euler angles in degrees. Under slerp only this gives the true rotation, and `at` does not.
    [[nodiscard]] virtual Quat rotation_at(double time) const { return Quat::from_euler(at(time)); }
    /// The first breakpoint after `time`, or infinity. A breakpoint is a jump or a kink: a discontinuity in the value
    /// or in its derivative.
    [[nodiscard]] virtual double next_break(double time) const = 0;
    /// Conservative bounds for any span, even an infinite one. They are tight for a short span with no breakpoint.
    [[nodiscard]] virtual MotionBounds bounds(TimeSpan span) const = 0;
    /// The times that the scene names: keys or toggles, in order.
    [[nodiscard]] virtual std::vector<double> key_times() const = 0;
};

struct Key {
    double time = 0;
    Vec3d value;
    /// The easing toward the next key. If `spline` is set, a Catmull-Rom segment takes its place.
    Curve curve;
    bool spline = false;
    /// Its Euler angles stand for a quaternion, so the segments to and from it use slerp.
    bool is_quaternion = false;
};

}  // namespace smear
