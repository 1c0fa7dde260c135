#pragma once

namespace smear {

/// The named easing curves of the scene format.
enum class Easing { linear, ease, ease_in, ease_out, ease_in_out, smoothstep, ease_out_cubic, ease_out_back };

/// The curve's value at `u`, which is clamped to [0, 1].
double ease(Easing easing, double u);

/// CSS `cubic-bezier(x1, y1, x2, y2)` at `u`. `u`, `x1` and `x2` are clamped to [0, 1].
double cubic_bezier(double x1, double y1, double x2, double y2, double u);

/// A damped spring, x'' = tension * (target - x) - friction * x', advanced in 1 ms Euler steps.
/// The steps are stable for a tension up to 1e6 and a friction up to 1000.
class SteppedSpring {
public:
    SteppedSpring(double start, double target, double velocity, double tension, double friction);

    /// Advances by `seconds`, or by 83 ms if that is less, and keeps any part of a millisecond for the next call.
    /// Returns `ended()`.
    bool step(double seconds);
    void set_target(double target) { target_ = target; }

    [[nodiscard]] double position() const { return position_; }
    [[nodiscard]] double velocity() const { return velocity_; }
    /// Whether the distance to the target and the speed are both under 0.005.
    [[nodiscard]] bool ended() const;

private:
    double position_;
    double target_;
    double velocity_;
    double tension_;
    double friction_;
    double remainder_ = 0;
};

}  // namespace smear
