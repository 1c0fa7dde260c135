#include "base/number_range.hpp"

#include <fmt/core.h>

#include <cmath>

namespace smear {
namespace {

std::string describe_range(const NumberRange& range) {
    std::string low = fmt::format("{} {}", range.open_low ? "above" : "at least", range.low);
    const std::string high = fmt::format("{} {}", range.open_high ? "below" : "at most", range.high);
    if (range.high == max_magnitude) return low;
    return range.low == -max_magnitude ? high : low + " and " + high;
}

}  // namespace

std::string NumberRange::refusal(double value) const {
    if (std::isnan(value)) return "must be a number, but is NaN";
    if ((value > 0 ? high : -low) == max_magnitude && std::abs(value) > max_magnitude)
        return fmt::format("{} is beyond the limit of 1e15", value);
    return fmt::format("must be {}, but is {}", describe_range(*this), value);
}

std::string IntegerRange::refusal(double value) const {
    return value < low ? fmt::format("must be at least {}, but is {}", low, value)
                       : fmt::format("{} is beyond the limit of {}", value, high);
}

}  // namespace smear
