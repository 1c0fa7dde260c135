#include "viewer/board.hpp"

namespace smear {

void Board::post(const std::function<void(News&)>& change) {
    const std::scoped_lock lock(mutex_);
    change(news_);
    ++news_.version;
    changed_.notify_all();
}

Board::News Board::news_after(std::uint64_t known) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::seconds(5), [&] { return is_closed_ || news_.version > known; });
    return news_;
}

Board::News Board::news() {
    const std::scoped_lock lock(mutex_);
    return news_;
}

void Board::wish_for(const Wish& wish) {
    const std::scoped_lock lock(mutex_);
    const int number = max(wish.number, wish_.number);
    wish_ = wish;
    wish_.number = number;
    is_disturbed_ = true;
    changed_.notify_all();
}

void Board::disturb() {
    const std::scoped_lock lock(mutex_);
    is_disturbed_ = true;
    changed_.notify_all();
}

std::optional<Wish> Board::next_wish() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_disturbed_.load(); });
    if (is_closed_) return std::nullopt;
    is_disturbed_ = false;
    return wish_;
}

void Board::close() {
    const std::scoped_lock lock(mutex_);
    is_closed_ = is_disturbed_ = true;
    changed_.notify_all();
}

}  // namespace smear
