#include "blender/addon_channel.hpp"

#include <utility>

#include "base/process.hpp"

namespace smear {

AddonChannel::AddonChannel(int socket) : socket_(socket), thread_([this] { listen(); }) {}

AddonChannel::~AddonChannel() {
    stop_.request_stop();
    thread_.join();
}

void AddonChannel::listen() {
    const StopScope scope(stop_);
    try {
        LineReader lines;
        while (std::optional<std::string> line = lines.next(socket_)) {
            const std::scoped_lock lock(mutex_);
            const bool is_request = line->starts_with(R"({"request")");
            (is_request ? request_ : answer_) = std::move(line);
            if (is_request) is_disturbed_ = true;
            changed_.notify_all();
        }
    } catch (const Cancelled&) {
        // A signal ends the link as the end of Blender does.
    }
    const std::scoped_lock lock(mutex_);
    is_disturbed_ = is_closed_ = true;
    changed_.notify_all();
}

void AddonChannel::send(const std::string& line) {
    const std::scoped_lock lock(sending_);
    const std::string whole = line + "\n";
    for (std::size_t done = 0; done < whole.size();) {
        const ssize_t sent = ::write(socket_, whole.data() + done, whole.size() - done);
        // The listener sees that the add-on has gone.
        if (sent < 0 && errno != EINTR) return;
        done += static_cast<std::size_t>(std::max<ssize_t>(sent, 0));
    }
}

std::optional<std::string> AddonChannel::next_request() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return request_ || is_closed_; });
    if (is_closed_) return std::nullopt;
    is_disturbed_ = false;
    return std::exchange(request_, std::nullopt);
}

std::string AddonChannel::ask(const std::string& question) {
    send(question);
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return answer_ || is_closed_; });
    if (!answer_) throw Cancelled();
    return *std::exchange(answer_, std::nullopt);
}

}  // namespace smear
