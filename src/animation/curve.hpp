#pragma once

#include "animation/cubic.hpp"
#include "smear/motion.hpp"

namespace smear {

/// Bounds on a function and its first two derivatives over an interval.
struct CurveBounds {
    Interval range;
    /// The largest magnitudes of the first and second derivatives; infinite where there is none.
    double slope = 0;
    double bend = 0;
};

/// An easing from 0 to 1, as the parametric curve (x(s), y(s)). The default is linear.
class Curve {
public:
    Curve() = default;
    static Curve named(Easing easing);
    static Curve bezier(double x1, double y1, double x2, double y2);
    /// Step interpolation: 0 throughout, so the value jumps at the next key.
    static Curve hold() { return Curve(Cubic{}); }

    /// Whether it is finite and never runs back in time, as a Bezier with an x outside [0, 1] may.
    [[nodiscard]] bool is_sound() const;

    /// `u` is within [0, 1], here and below.
    [[nodiscard]] double at(double u) const { return y_.at(parameter_at(u)); }
    [[nodiscard]] double slope_at(double u) const;
    [[nodiscard]] CurveBounds bounds(Interval u) const;

private:
    explicit Curve(const Cubic& y, const Cubic& x = {0, 1, 0, 0}) : x_(x), y_(y) {}
    [[nodiscard]] double parameter_at(double u) const;

    Cubic x_{0, 1, 0, 0};
    Cubic y_{0, 1, 0, 0};
};

/// Bounds for a polynomial that is a function of `u` itself.
CurveBounds bound_cubic(const Cubic& cubic, Interval u);

}  // namespace smear
