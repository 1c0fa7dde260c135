#pragma once

#include "animation/motion_bounds.hpp"

namespace smear {

/// Upper bounds on the motion of a point, a scale or a rotation over a span of time.
struct Travel {
    /// How far apart any two of its values are. Finite; for a rotation, an angle in radians.
    double reach = 0;
    double speed = 0;
    double acceleration = 0;

    friend Travel operator+(const Travel& a, const Travel& b) {
        return {a.reach + b.reach, a.speed + b.speed, a.acceleration + b.acceleration};
    }
};

/// A `Travel` with a bound on the value's magnitude, which the product rule needs.
struct Factor {
    double size = 0;
    Travel travel;

    /// The product rule.
    friend Factor operator*(const Factor& a, const Factor& b) {
        const Travel &p = a.travel, &q = b.travel;
        return {a.size * b.size,
                {p.reach * b.size + a.size * q.reach, bound_product(p.speed, b.size) + bound_product(a.size, q.speed),
                 bound_product(p.acceleration, b.size) + 2 * bound_product(p.speed, q.speed) +
                     bound_product(a.size, q.acceleration)}};
    }
};

/// A rotation, as a factor on the vectors that it turns.
inline Factor turning_factor(const Travel& turn) {
    return {1, {min(turn.reach, 2.0), turn.speed, turn.acceleration + turn.speed * turn.speed}};
}

/// A field with these bounds, its three axes combined by `norm`.
template <class Norm>
Factor field_factor(const MotionBounds& bounds, Norm norm) {
    const auto combined = [&](auto part) {
        return norm(Vec3d{part(bounds.axes[0]), part(bounds.axes[1]), part(bounds.axes[2])});
    };
    return {combined([](const CurveBounds& b) { return b.range.magnitude(); }),
            {combined([](const CurveBounds& b) { return b.range.high - b.range.low; }),
             combined([](const CurveBounds& b) { return b.slope; }),
             combined([](const CurveBounds& b) { return b.bend; })}};
}

}  // namespace smear
