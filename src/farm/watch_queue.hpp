#pragma once

#include <functional>

#include "sequence/job.hpp"

namespace smear {

/// A controller may be busy or restarting, so it is given up on only when it has failed to answer for this long.
inline constexpr int longest_outage_minutes = 15;

/// Throws `Cancelled` as soon as it is asked to stop.
void sleep_seconds(double seconds);

/// Shows progress until `count_queued` finds none of the `tasks` left. Its `OutputError` is passed on only after
/// the longest outage.
void watch_queue(std::size_t tasks, const std::function<std::size_t()>& count_queued, Reporter& reporter,
                 const std::function<void(double)>& sleep = sleep_seconds);

}  // namespace smear
