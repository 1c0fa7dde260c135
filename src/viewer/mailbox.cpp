#include "viewer/mailbox.hpp"

namespace smear {

void Mailbox::post(const std::function<void(News&)>& change) {
    const std::scoped_lock lock(mutex_);
    change(news_);
    ++news_.version;
    changed_.notify_all();
}

Mailbox::News Mailbox::news_after(std::uint64_t known) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::seconds(5), [&] { return is_closed_ || news_.version > known; });
    return news_;
}

Mailbox::News Mailbox::news() {
    const std::scoped_lock lock(mutex_);
    return news_;
}

void Mailbox::request_view(const ViewRequest& view_request) {
    const std::scoped_lock lock(mutex_);
    const int number = max(view_request.number, view_request_.number);
    view_request_ = view_request;
    view_request_.number = number;
    is_disturbed_ = true;
    changed_.notify_all();
}

void Mailbox::disturb() {
    const std::scoped_lock lock(mutex_);
    is_disturbed_ = true;
    changed_.notify_all();
}

std::optional<ViewRequest> Mailbox::next_view_request() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_disturbed_.load(); });
    if (is_closed_) return std::nullopt;
    is_disturbed_ = false;
    return view_request_;
}

void Mailbox::close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = is_disturbed_ = true;
    changed_.notify_all();
}

}  // namespace smear
