#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "base/cancel.hpp"

namespace smear {

/// Returns `wanted`, or the CPU quota if that is 0, and never more than `cores`.
int thread_count(int wanted, int cores, std::optional<int> quota);
/// The same, for this process.
int usable_threads(int wanted);

/// A set of threads with one stop token. Any work, such as loading a scene, can be run here to make it stoppable.
class Arena {
public:
    /// It has at most `threads` threads, or if that is 0, one for each core within the process's CPU quota.
    explicit Arena(int threads);
    ~Arena();

    /// Within `work`, and in every parallel task that it starts, `throw_if_cancelled` obeys this arena's token.
    void run(const std::function<void()>& work);

    [[nodiscard]] int threads() const;
    [[nodiscard]] StopToken& stop_token() { return *token_; }

private:
    class Threads;

    std::shared_ptr<StopToken> token_ = std::make_shared<StopToken>();
    std::unique_ptr<Threads> threads_;
};

}  // namespace smear
