#pragma once

#include <map>
#include <utility>

namespace smear {

/// A cache that forgets whatever a whole round of use did not ask for.
template <class Key, class Value>
class Generations {
public:
    /// `make()` gives the value if it is not known.
    template <class Make>
    const Value& get(const Key& key, const Make& make) {
        if (const auto known = current_.find(key); known != current_.end()) return known->second;
        if (auto old = previous_.extract(key)) return current_.insert(std::move(old)).position->second;
        return current_.emplace(key, make()).first->second;
    }

    /// Returns whether it was known.
    bool erase(const Key& key) { return current_.erase(key) + previous_.erase(key) > 0; }

    /// Begins another round, and returns what is forgotten.
    std::map<Key, Value> turn_over() { return std::exchange(previous_, std::exchange(current_, {})); }

private:
    std::map<Key, Value> current_;
    std::map<Key, Value> previous_;
};

}  // namespace smear
