#pragma once

#include <limits>

namespace smear {

/// A closed interval of time, in seconds.
struct TimeSpan {
    double start = 0;
    double end = 0;

    [[nodiscard]] double duration() const { return end - start; }
    [[nodiscard]] double at(double fraction) const { return start + fraction * duration(); }
    [[nodiscard]] TimeSpan shifted(double seconds) const { return {start + seconds, end + seconds}; }

    friend bool operator==(const TimeSpan&, const TimeSpan&) = default;
};

inline constexpr TimeSpan all_time{-std::numeric_limits<double>::infinity(), std::numeric_limits<double>::infinity()};

}  // namespace smear
