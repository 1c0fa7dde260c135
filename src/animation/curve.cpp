#include "animation/curve.hpp"

namespace smear {
namespace {

/// Newton's method doubles its digits, so after a step this small the error is below double rounding.
constexpr double converged_step = 1e-9;
/// Enough for bisection alone to run out of digits.
constexpr int most_solver_steps = 64;
/// A lower bound on dx/ds where the curve is vertical, so that a velocity stays finite.
constexpr double least_run = 1e-9;

Cubic bezier_polynomial(double p1, double p2) { return {0, 3 * p1, 3 * p2 - 6 * p1, 1 + 3 * (p1 - p2)}; }

/// Solves x(s) = `u` by Newton's method with a bisection fallback. `x` rises monotonically from 0 to 1.
double solve_rising(const Cubic& x, double u) {
    const Cubic run = x.derivative();
    Interval bracket{0, 1};
    double s = u;
    for (int i = 0; i < most_solver_steps; ++i) {
        const double miss = x.at(s) - u;
        if (miss == 0) break;
        (miss < 0 ? bracket.low : bracket.high) = s;
        const double step = miss / run.at(s);
        if (abs(step) < converged_step) return std::clamp(s - step, bracket.low, bracket.high);
        s -= step;
        if (!(s > bracket.low && s < bracket.high)) s = (bracket.low + bracket.high) / 2;
    }
    return s;
}

}  // namespace

Curve Curve::bezier(double x1, double y1, double x2, double y2) {
    if (x1 == y1 && x2 == y2) return {};
    return Curve(bezier_polynomial(y1, y2), bezier_polynomial(x1, x2));
}

Curve Curve::named(Easing easing) {
    constexpr double back = 1.70158;
    switch (easing) {
        case Easing::ease: return bezier(0.25, 0.1, 0.25, 1);
        case Easing::ease_in: return bezier(0.42, 0, 1, 1);
        case Easing::ease_out: return bezier(0, 0, 0.58, 1);
        case Easing::ease_in_out: return bezier(0.42, 0, 0.58, 1);
        case Easing::smoothstep: return Curve({0, 0, 3, -2});
        case Easing::ease_out_cubic: return Curve({0, 3, -3, 1});
        case Easing::ease_out_back: return Curve({0, back + 3, -2 * back - 3, back + 1});
        case Easing::linear: break;
    }
    return {};
}

bool Curve::is_sound() const {
    return std::isfinite(x_.at(1) + y_.at(1)) && x_.derivative().range({0, 1}).low >= -least_run;
}

double Curve::parameter_at(double u) const {
    if ((x_.c2 == 0 && x_.c3 == 0) || u <= 0 || u >= 1) return u;
    // The last solution is cached, since the fields of one pose share their keys' curves and repeat the same query.
    thread_local struct {
        Cubic x;
        double u = 0;
        double s = 0;
    } last;
    if (u != last.u || x_ != last.x) last = {x_, u, solve_rising(x_, u)};
    return last.s;
}

double Curve::slope_at(double u) const {
    const double s = parameter_at(u);
    return y_.derivative().at(s) / max(x_.derivative().at(s), least_run);
}

CurveBounds Curve::bounds(Interval u) const {
    const Interval s = Interval::between(parameter_at(u.low), parameter_at(u.high));
    const Cubic dx = x_.derivative(), dy = y_.derivative();
    const double run = dx.range(s).low;
    if (run <= least_run) return {y_.range(s), infinity, infinity};
    // d2y/dx2 = (y'' x' - y' x'') / x'^3, and the cubic terms of that numerator cancel.
    const Cubic turning{dy.c1 * dx.c0 - dy.c0 * dx.c1, 2 * (dy.c2 * dx.c0 - dy.c0 * dx.c2),
                        dy.c2 * dx.c1 - dy.c1 * dx.c2};
    return {y_.range(s), dy.range(s).magnitude() / run, turning.range(s).magnitude() / (run * run * run)};
}

CurveBounds bound_cubic(const Cubic& cubic, Interval u) {
    const Cubic slope = cubic.derivative();
    return {cubic.range(u), slope.range(u).magnitude(), slope.derivative().range(u).magnitude()};
}

double ease(Easing easing, double u) { return Curve::named(easing).at(std::clamp(u, 0.0, 1.0)); }

double cubic_bezier(double x1, double y1, double x2, double y2, double u) {
    return Curve::bezier(std::clamp(x1, 0.0, 1.0), y1, std::clamp(x2, 0.0, 1.0), y2).at(std::clamp(u, 0.0, 1.0));
}

}  // namespace smear
