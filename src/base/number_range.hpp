#pragma once

#include <limits>
#include <string>

namespace smear {

/// The limit on coordinates, scales and colours, and on any number that has no narrower one.
inline constexpr double max_magnitude = 1e15;

/// The numbers that a value may take, such as `{0, 1}` or `NumberRange::positive()`.
struct NumberRange {
    double low = -max_magnitude;
    double high = max_magnitude;
    /// Whether that end itself is left out.
    bool open_low = false;
    bool open_high = false;

    /// For a number that is checked elsewhere.
    static constexpr NumberRange any() {
        return {-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};
    }
    static constexpr NumberRange positive() { return {.low = 0, .open_low = true}; }
    static constexpr NumberRange not_negative() { return {.low = 0}; }

    /// Never for NaN.
    [[nodiscard]] constexpr bool holds(double value) const {
        return (open_low ? value > low : value >= low) && (open_high ? value < high : value <= high);
    }
    /// Why it does not hold `value`, such as "must be above 0, but is -1".
    [[nodiscard]] std::string refusal(double value) const;
};

/// The whole numbers from `low` to `high`.
struct IntegerRange {
    int low = 0;
    int high = 0;

    [[nodiscard]] constexpr bool holds(double value) const { return value >= low && value <= high; }
    [[nodiscard]] std::string refusal(double value) const;
};

}  // namespace smear
