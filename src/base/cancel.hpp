#pragma once

#include <atomic>
#include <limits>

#include "smear/error.hpp"

namespace smear {

/// The request to stop all work in the process. A signal handler may set it.
inline std::atomic<bool> cancel_requested{false};

/// The request to stop one piece of work. Any thread may set or clear it.
class StopToken {
public:
    void request_stop() { requested_ = true; }
    void clear() { requested_ = false; }
    /// From now on that flag counts as a request too, unless it is null.
    void watch(const std::atomic<bool>* flag) { watched_ = flag; }
    [[nodiscard]] bool stop_requested() const {
        const std::atomic<bool>* flag = watched_.load(std::memory_order_relaxed);
        return requested_.load(std::memory_order_relaxed) || (flag != nullptr && flag->load(std::memory_order_relaxed));
    }

private:
    std::atomic<const std::atomic<bool>*> watched_{nullptr};
    std::atomic<bool> requested_{false};
};

/// Has a token watch a flag, until the end of the scope.
class WatchScope {
public:
    WatchScope(StopToken& token, const std::atomic<bool>* flag) : token_(token) { token.watch(flag); }
    WatchScope(const WatchScope&) = delete;
    WatchScope& operator=(const WatchScope&) = delete;
    ~WatchScope() { token_.watch(nullptr); }

private:
    StopToken& token_;
};

/// Makes a token the one that this thread obeys, until the end of the scope.
class StopScope {
public:
    explicit StopScope(const StopToken& token) : outer_(current_) { current_ = &token; }
    StopScope(const StopScope&) = delete;
    StopScope& operator=(const StopScope&) = delete;
    ~StopScope() { current_ = outer_; }

    [[nodiscard]] static bool stop_requested() { return current_ != nullptr && current_->stop_requested(); }

private:
    static constinit inline thread_local const StopToken* current_ = nullptr;
    const StopToken* outer_;
};

/// Whether the process, or the work that this thread is doing, was asked to stop.
inline bool is_cancelled() { return cancel_requested.load(std::memory_order_relaxed) || StopScope::stop_requested(); }

/// Long loops call it at least a few times a second.
inline void throw_if_cancelled() {
    if (is_cancelled()) throw Cancelled();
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
