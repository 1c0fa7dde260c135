#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "math/time_span.hpp"

namespace smear {

/// The 1 ms steps on which chases are integrated.
class StepClock {
public:
    static constexpr double step_seconds = 0.001;
    static constexpr double longest_seconds = 3600;

    /// `place` starts the message about the limit.
    StepClock(double start, std::string place) : start_(start), place_(std::move(place)) {}

    [[nodiscard]] double time_of(std::size_t step) const { return start_ + static_cast<double>(step) * step_seconds; }
    /// The last step at or before `time`; 0 before the start. Throws `InputError` past the limit.
    [[nodiscard]] std::size_t step_at(double time) const;
    /// How far `time` is from `step` to the next, within [0, 1].
    [[nodiscard]] double fraction(std::size_t step, double time) const;
    [[nodiscard]] double next_break(double time) const { return time < start_ ? start_ : time_of(step_at(time) + 1); }

    /// A second more, for motion vectors at the limit.
    static constexpr std::size_t most_steps = 3'601'000;

private:
    double start_;
    std::string place_;
};

/// The lazily computed values of a recurrence. Each is computed once, when any thread first asks for it or a later one.
template <class Value>
class BakedPath {
public:
    /// `next` is called with 0, 1, 2 and so on, never from two threads at once.
    explicit BakedPath(std::function<Value(std::size_t)> next) : next_(std::move(next)) {}

    /// `step` is at most `StepClock::most_steps` + 1.
    const Value& operator[](std::size_t step) const {
        if (step >= baked_.load(std::memory_order_acquire)) bake_through(step);
        return chunks_[step / chunk_size][step % chunk_size];
    }

private:
    static constexpr std::size_t chunk_size = 8192;

    void bake_through(std::size_t last) const {
        const std::scoped_lock lock(mutex_);
        for (std::size_t step = baked_; step <= last; ++step) {
            std::unique_ptr<Value[]>& chunk = chunks_[step / chunk_size];
            if (!chunk) chunk = std::make_unique<Value[]>(chunk_size);
            chunk[step % chunk_size] = next_(step);
            baked_.store(step + 1, std::memory_order_release);
        }
    }

    std::function<Value(std::size_t)> next_;
    /// Never resized, so readers need no lock.
    mutable std::vector<std::unique_ptr<Value[]>> chunks_{StepClock::most_steps / chunk_size + 2};
    mutable std::atomic<std::size_t> baked_{0};
    mutable std::mutex mutex_;
};

}  // namespace smear
