#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <utility>

#include "math/time_span.hpp"

namespace smear {

/// A per-thread memoisation cache for one kind of query about nodes. A cached result is bit-identical to a recomputed
/// one, so eviction affects only speed.
template <class Answer>
class RigMemory {
public:
    /// `subject` identifies one node of one rig. `work_out` computes the result on a miss, and may query other nodes.
    template <class WorkOut>
    Answer recall(std::uint64_t subject, TimeSpan span, const WorkOut& work_out) {
        const When when{std::bit_cast<std::uint64_t>(span.start), std::bit_cast<std::uint64_t>(span.end)};
        auto found = entries_.find({subject, when});
        if (found == entries_.end()) {
            const When outer = std::exchange(walking_, when);
            const Answer answer = work_out();
            walking_ = outer;
            if (entries_.size() >= capacity_) make_room(when);
            found = entries_.emplace(Question{subject, when}, Entry{answer}).first;
        }
        if (walking_ != when) found->second.kept_until = ++walks_ + usual_capacity / 2;
        return found->second.answer;
    }

private:
    static constexpr std::size_t usual_capacity = 1 << 15;

    using When = std::array<std::uint64_t, 2>;
    using Question = std::pair<std::uint64_t, When>;
    struct Hash {
        std::size_t operator()(const Question& question) const noexcept {
            return question.first + 31 * question.second[0] + 1021 * question.second[1];
        }
    };
    struct Entry {
        Answer answer;
        /// The value of `walks_` at which it may be evicted; 0 for an intermediate result.
        std::uint64_t kept_until = 0;
    };

    /// Evicts all but the entries for the current query's time and the results of recent top-level queries, whose
    /// children are likely to be queried next.
    void make_room(const When& when) {
        std::erase_if(entries_, [&](const auto& entry) {
            return entry.first.second != when && entry.second.kept_until <= walks_;
        });
        capacity_ = std::max(usual_capacity, 2 * entries_.size());
    }

    std::unordered_map<Question, Entry, Hash> entries_;
    std::size_t capacity_ = usual_capacity;
    std::uint64_t walks_ = 0;
    /// The time span of the query in progress. The initial bits are a NaN, and mean that there is none.
    When walking_{~std::uint64_t{0}};
};

/// Memoises `work_out()` in a thread-local cache. Each call site has a cache of its own.
template <class WorkOut>
[[gnu::noinline]] auto recalled(std::uint64_t subject, TimeSpan span, const WorkOut& work_out) {
    thread_local RigMemory<decltype(work_out())> memory;
    return memory.recall(subject, span, work_out);
}

}  // namespace smear
