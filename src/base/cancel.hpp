#pragma once

#include <atomic>
#include <exception>
#include <limits>

namespace smear {

/// Thrown out of work that was asked to stop.
class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};

/// The process-wide request to stop. A signal handler may set it.
inline std::atomic<bool> cancel_requested{false};

/// Long loops call this at least a few times a second.
inline void throw_if_cancelled() {
    if (cancel_requested.load(std::memory_order_relaxed)) throw Cancelled();
}

/// Held by work that would leave litter if the process ended in the middle of it.
class ExitGuard {
public:
    /// Throws `Cancelled` if the process is about to end.
    ExitGuard() {
        if (held_++ < 0) throw Cancelled();
    }
    ExitGuard(const ExitGuard&) = delete;
    ExitGuard& operator=(const ExitGuard&) = delete;
    ~ExitGuard() { --held_; }

    /// True if no guard is held, and then none can be again. A signal handler may call it.
    static bool claim_exit() {
        int none = 0;
        return held_.compare_exchange_strong(none, std::numeric_limits<int>::min());
    }

private:
    static inline std::atomic<int> held_{0};
};

}  // namespace smear
