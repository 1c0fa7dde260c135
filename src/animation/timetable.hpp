#pragma once

#include <cstddef>
#include <vector>

#include "math/time_span.hpp"

namespace smear {

enum class Loop { clamp, repeat, ping_pong, accumulate };

/// Maps scene time to a keyframe segment (a blend) and its parameter u, including any looping.
struct Timetable {
    /// A blend played from `u_start` to `u_end`, until the next leg starts.
    struct Leg {
        double start = 0;
        std::size_t blend = 0;
        double u_start = 0;
        double u_end = 0;
    };
    /// A leg in one cycle of the loop.
    struct Piece {
        TimeSpan span;
        const Leg* leg = nullptr;
        double cycle = 0;

        [[nodiscard]] double rate() const;
        [[nodiscard]] double u_at(double time) const;
    };

    /// In order of time, and at least one. Without a loop, the first starts at minus infinity.
    std::vector<Leg> legs;
    /// 0 without a loop.
    double period = 0;

    [[nodiscard]] Piece piece_at(double time) const;
};

/// A shorter loop, in seconds, is lost in the rounding of times.
inline constexpr double shortest_loop = 1e-9;

}  // namespace smear
