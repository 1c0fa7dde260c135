#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "base/cancel.hpp"

namespace smear {

/// Lines of JSON to and from the add-on's render engine, over a socket. A thread listens all the time, so that a new
/// request, or the end of Blender, stops the work on the last one.
class AddonChannel {
public:
    explicit AddonChannel(int socket);
    AddonChannel(const AddonChannel&) = delete;
    AddonChannel& operator=(const AddonChannel&) = delete;
    ~AddonChannel();

    /// Any thread may call it.
    void send(const std::string& line);
    /// Waits for the newest request, and drops any before it. Nothing once the add-on has gone.
    std::optional<std::string> next_request();
    /// Sends a question, and waits for its answer. Throws `Cancelled` if the add-on has gone.
    std::string ask(const std::string& question);

    /// Set while a request waits, and once the add-on has gone.
    [[nodiscard]] const std::atomic<bool>& is_disturbed() const { return is_disturbed_; }

private:
    void listen();

    int socket_;
    std::mutex sending_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<std::string> request_;
    std::optional<std::string> answer_;
    bool is_closed_ = false;
    std::atomic<bool> is_disturbed_{false};
    StopToken stop_;
    std::thread thread_;
};

}  // namespace smear
