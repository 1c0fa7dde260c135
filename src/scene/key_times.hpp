#pragma once

#include <vector>

#include "math/time_span.hpp"

namespace smear {

/// The times of a shape's keys.
///
/// Consecutive keys with the same topology form a run. Within a run points are interpolated linearly, and its last
/// shape holds until the next run starts.
class KeyTimes {
public:
    /// `times` ascend. `run_starts` has, for each of them, the number of the first key of its run.
    KeyTimes(std::vector<double> times, std::vector<std::size_t> run_starts)
        : times_(std::move(times)), run_starts_(std::move(run_starts)) {}

    /// A run, and the times at which it shows.
    struct Run {
        std::size_t first = 0;
        std::size_t last = 0;
        TimeSpan during = all_time;
    };
    /// The runs that are shown within `span`, in order.
    [[nodiscard]] std::vector<Run> runs_within(TimeSpan span) const;
    /// The first and the last of the run's keys that have any weight within `span`.
    [[nodiscard]] std::pair<std::size_t, std::size_t> keys_within(const Run& run, TimeSpan span) const;

    [[nodiscard]] const std::vector<double>& times() const { return times_; }
    [[nodiscard]] const std::vector<std::size_t>& run_starts() const { return run_starts_; }

private:
    std::vector<double> times_;
    std::vector<std::size_t> run_starts_;
};

}  // namespace smear
