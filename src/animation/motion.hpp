#pragma once

#include <vector>

#include "animation/motion_bounds.hpp"
#include "math/pose.hpp"
#include "math/time_span.hpp"

namespace smear {

/// One field of up to three numbers, as a pure function of time.
/// Every kind of motion is one of these, and nothing else knows the kinds.
class Motion {
public:
    virtual ~Motion() = default;

    /// At a jump, the value after it.
    [[nodiscard]] virtual Vec3d at(double time) const = 0;
    /// For a field of angles, in degrees. On a shortest arc this is the rotation, and `at` is not.
    [[nodiscard]] virtual Quat rotation_at(double time) const { return Quat::from_euler(at(time)); }
    /// The first jump or kink after `time`, or infinity.
    [[nodiscard]] virtual double next_break(double time) const = 0;
    /// Holds for any span, even an endless one, and is tight for a short one with no break in it.
    [[nodiscard]] virtual MotionBounds bounds(TimeSpan span) const = 0;
    /// The times that the scene names: keys or toggles, in order.
    [[nodiscard]] virtual std::vector<double> key_times() const = 0;
};

struct Key {
    double time = 0;
    Vec3d value;
    /// Toward the next key, as is `spline`, which takes the place of the curve.
    Curve curve;
    bool spline = false;
    /// Its angles only stand for a rotation, so the way to and from it is the shortest arc.
    bool is_quaternion = false;
};

}  // namespace smear
