#pragma once

#include "math/vec.hpp"

namespace smear {

struct Interval {
    double low = 0;
    double high = 0;

    static Interval between(double a, double b) { return {min(a, b), max(a, b)}; }
    void grow(double value) { *this = {min(low, value), max(high, value)}; }
    [[nodiscard]] double magnitude() const { return max(abs(low), abs(high)); }
};

/// c0 + c1 s + c2 s^2 + c3 s^3.
struct Cubic {
    double c0 = 0;
    double c1 = 0;
    double c2 = 0;
    double c3 = 0;

    friend bool operator==(const Cubic&, const Cubic&) = default;

    [[nodiscard]] double at(double s) const { return c0 + s * (c1 + s * (c2 + s * c3)); }
    [[nodiscard]] Cubic derivative() const { return {c1, 2 * c2, 3 * c3, 0}; }

    /// Exactly the values that it takes over `s`.
    [[nodiscard]] Interval range(Interval s) const {
        Interval values = Interval::between(at(s.low), at(s.high));
        const double discriminant = c2 * c2 - 3 * c3 * c1;
        if (discriminant < 0) return values;
        // The form of the quadratic's roots that does not cancel. A root that does not exist is infinite or NaN.
        const double q = -(c2 + std::copysign(sqrt(discriminant), c2));
        for (const double turning_point : {q / (3 * c3), c1 / q}) {
            if (turning_point > s.low && turning_point < s.high) values.grow(at(turning_point));
        }
        return values;
    }
};

}  // namespace smear
