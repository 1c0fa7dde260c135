#pragma once

#include <memory>

#include "math/box.hpp"
#include "math/time_span.hpp"

namespace smear {

class Motion;

/// A value of up to three numbers that is constant or animated by a `Motion`. A scalar is x, with y and z 0.
struct AnimatedValue {
    /// The constant value or, if there is a motion, its first key's value.
    Vec3d fixed;
    /// Null if nothing varies.
    std::shared_ptr<const Motion> motion;

    AnimatedValue() = default;
    AnimatedValue(double value) : fixed{value} {}
    AnimatedValue(const Vec3d& value, std::shared_ptr<const Motion> driver = {})
        : fixed(value), motion(std::move(driver)) {}
    /// A template, so that three numbers in braces mean a `Vec3d`.
    template <class T>
    AnimatedValue(const Vec3<T>& value) : fixed(value.template as<double>()) {}

    /// At a jump, the value after it.
    [[nodiscard]] Vec3d at(double time) const { return motion ? animated_at(time) : fixed; }
    /// The first breakpoint (a discontinuity in the value or its derivative) after `time`, or infinity.
    [[nodiscard]] double next_break(double time) const;
    /// Bounds the value over any span. Over an infinite span the bounds are infinite if the field accumulates. It is
    /// not valid for Euler angles, since slerp can leave their range.
    [[nodiscard]] Box3d range(TimeSpan span) const;
    /// The phase of its oscillation over the span, as `Sweep::phase`.
    [[nodiscard]] double phase(TimeSpan span) const;

private:
    [[nodiscard]] Vec3d animated_at(double time) const;
};

}  // namespace smear
