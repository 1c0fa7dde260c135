#pragma once

#include <vector>

#include "animation/channels.hpp"

namespace smear {

/// Channels as a pure function of time. Every kind of motion is one of these, and nothing else knows the kinds.
class Motion {
public:
    virtual ~Motion() = default;

    /// At a jump, the value after it.
    [[nodiscard]] virtual Moment at(double time) const = 0;
    /// The first jump or kink after `time`, or infinity.
    [[nodiscard]] virtual double next_break(double time) const = 0;
    /// Holds for any span, and is tight for a short one with no break in it.
    [[nodiscard]] virtual MotionBounds bounds(TimeSpan span) const = 0;
    /// The times that the scene names: keys or toggles, in order.
    [[nodiscard]] virtual std::vector<double> key_times() const = 0;
};

struct Key {
    double time = 0;
    Channels values;
    /// Toward the next key, as is the number of leading channels that follow a spline.
    Curve curve;
    int spline_channels = 0;
};

}  // namespace smear
