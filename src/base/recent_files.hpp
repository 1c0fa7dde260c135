#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>

namespace smear {

/// The numbered files of a sequence, each loaded when it is asked for. The last few are kept, since the next frame
/// shares some. Safe to share among threads.
template <class Content, class Loaded = Content>
class RecentFiles {
public:
    using Load = std::function<Loaded(std::size_t number)>;

    RecentFiles(Load load, std::size_t most_kept) : load_(std::move(load)), most_kept_(most_kept) {}

    [[nodiscard]] std::shared_ptr<const Content> operator[](std::size_t number) const {
        const std::scoped_lock lock(mutex_);
        if (const auto known = std::ranges::find(kept_, number, &Entry::first); known != kept_.end())
            return known->second;
        if (kept_.size() == most_kept_) kept_.pop_front();
        return kept_.emplace_back(number, std::make_shared<const Content>(load_(number))).second;
    }

private:
    using Entry = std::pair<std::size_t, std::shared_ptr<const Content>>;

    Load load_;
    std::size_t most_kept_;
    mutable std::mutex mutex_;
    mutable std::deque<Entry> kept_;
};

}  // namespace smear
