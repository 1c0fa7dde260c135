#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace smear {

/// A choice among items in proportion to their weights.
class Distribution {
public:
    struct Choice {
        std::size_t item = 0;
        /// Where in the item's share the random number fell, which is a fresh one in [0, 1).
        float remainder = 0;
    };

    /// There is at least one weight, and none is negative. If all are 0, the choice is uniform.
    explicit Distribution(std::span<const double> weights);

    [[nodiscard]] double total() const { return total_; }
    [[nodiscard]] float probability(std::size_t item) const { return ends_[item] - (item == 0 ? 0 : ends_[item - 1]); }
    [[nodiscard]] Choice choose(float u) const;

private:
    std::vector<float> ends_;
    double total_;
};

}  // namespace smear
