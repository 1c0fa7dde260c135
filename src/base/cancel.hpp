#pragma once

#include <atomic>
#include <exception>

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

}  // namespace smear
