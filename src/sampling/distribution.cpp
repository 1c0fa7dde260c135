#include "sampling/distribution.hpp"

#include <algorithm>
#include <numeric>

#include "sampling/warps.hpp"

namespace smear {

Distribution::Distribution(std::span<const double> weights)
    : total_(std::accumulate(weights.begin(), weights.end(), 0.0)) {
    ends_.reserve(weights.size());
    double sum = 0;
    for (const double weight : weights) {
        sum += total_ > 0 ? weight / total_ : 1.0 / static_cast<double>(weights.size());
        // On the grid of the random numbers, so that `probability` is exactly how often an item is chosen.
        ends_.push_back(static_cast<float>(std::round(sum * 0x1p24) * 0x1p-24));
    }
    ends_.back() = 1;
}

Distribution::Choice Distribution::choose(float u) const {
    const auto item = static_cast<std::size_t>(std::upper_bound(ends_.begin(), ends_.end() - 1, u) - ends_.begin());
    return {item, min((u - (item == 0 ? 0 : ends_[item - 1])) / probability(item), below_one)};
}

}  // namespace smear
