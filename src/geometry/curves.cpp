#include "geometry/curves.hpp"

#include <algorithm>

namespace smear {

std::uint32_t Curves::curve_of(std::uint32_t point) const {
    if (starts.empty()) return point;
    // Hairs mostly have equally many points.
    const auto guess = static_cast<std::uint32_t>(std::uint64_t{point} * curve_count() / starts.back());
    if (starts[guess] <= point && point < starts[guess + 1]) return guess;
    return static_cast<std::uint32_t>(std::ranges::upper_bound(starts, point) - starts.begin() - 1);
}

const CurveAttribute* Curves::find(std::string_view name) const {
    const auto found = std::ranges::find(attributes, name, &CurveAttribute::name);
    return found != attributes.end() ? &*found : nullptr;
}

std::array<const float*, 2> Curves::values_on(const CurveAttribute& attribute, std::uint32_t primitive) const {
    const std::size_t first = attribute.is_per_curve ? curve_of(primitive) : primitive,
                      last = first + (attribute.is_per_curve ? 0 : stride());
    return {&attribute.values[first * attribute.width], &attribute.values[last * attribute.width]};
}

std::span<const float> Curves::lengths() const {
    std::call_once(measuring_, [this] {
        const std::vector<Float4>& points = rest->points;
        lengths_.resize(points.size());
        for (std::size_t i = 1; i < points.size(); ++i) {
            if (!ends_curve(points[i - 1]))
                lengths_[i] = lengths_[i - 1] + length(position_of(points[i] - points[i - 1]));
        }
    });
    return lengths_;
}

}  // namespace smear
