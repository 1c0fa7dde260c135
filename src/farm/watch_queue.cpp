#include "farm/watch_queue.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "base/cancel.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {

void sleep_seconds(double seconds) {
    const Stopwatch clock;
    while (clock.seconds() < seconds) {
        throw_if_cancelled();
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

void watch_queue(std::size_t tasks, const std::function<std::size_t()>& count_queued, Reporter& reporter,
                 const std::function<void(double)>& sleep) {
    double waited = 0, outage = 0;
    for (std::size_t queued = tasks; queued > 0;) {
        // Often at first, and then seldom enough to be polite on a shared controller.
        const double pause = std::clamp(waited / 20, 0.25, 30.0);
        sleep(pause);
        waited += pause;
        const Stopwatch asking;
        try {
            queued = std::min(count_queued(), tasks);
            outage = 0;
        } catch (const OutputError& error) {
            if (outage == 0)
                reporter.warn(fmt::format("{}; trying again for {} minutes", error.what(), longest_outage_minutes));
            outage += pause + asking.seconds();
            if (outage > 60 * longest_outage_minutes) throw;
        }
        reporter.progress(1 - static_cast<double>(queued) / static_cast<double>(tasks),
                          count_of(queued, "task") + " in the queue");
    }
}

}  // namespace smear
