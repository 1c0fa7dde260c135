#include "scene/key_times.hpp"

#include <algorithm>

namespace smear {
namespace {

/// A run starts this many seconds early, so that rounding in a delay never shows the previous run at its first frame.
constexpr double run_lead = 1e-9;

}  // namespace

std::vector<KeyTimes::Run> KeyTimes::runs_within(TimeSpan span) const {
    const auto showing = std::ranges::upper_bound(times_, span.start, {}, [](double time) { return time - run_lead; });
    std::vector<Run> runs;
    for (std::size_t first = run_starts_[max<std::ptrdiff_t>(showing - times_.begin() - 1, 0)];;) {
        const auto next = static_cast<std::size_t>(std::ranges::upper_bound(run_starts_, first) - run_starts_.begin());
        runs.push_back({first,
                        next - 1,
                        {first == 0 ? -infinity : times_[first] - run_lead,
                         next == times_.size() ? infinity : times_[next] - run_lead}});
        if (next == times_.size() || runs.back().during.end > span.end) return runs;
        first = next;
    }
}

std::pair<std::size_t, std::size_t> KeyTimes::keys_within(const Run& run, TimeSpan span) const {
    const auto within_run = [&](auto place) {
        return std::clamp<std::ptrdiff_t>(place - times_.begin(), static_cast<std::ptrdiff_t>(run.first),
                                          static_cast<std::ptrdiff_t>(run.last));
    };
    const auto after_start = std::ranges::upper_bound(times_, span.start);
    return {within_run(after_start == times_.begin() ? after_start : after_start - 1),
            within_run(std::ranges::lower_bound(times_, span.end))};
}

}  // namespace smear
