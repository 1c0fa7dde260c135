#include "sampling/warps.hpp"

namespace smear {
namespace {

constexpr int filter_steps = 1024;

/// The CDF of the four-term Blackman-Harris window on [0, 1].
double window_integral(double x) {
    const auto term = [x](int k, double weight) { return weight * std::sin(2 * pi * k * x) / (2 * pi * k); };
    return x + (term(2, 0.14128) - term(1, 0.48829) - term(3, 0.01168)) / 0.35875;
}

float filter_quantile(double share) {
    constexpr int bisections = 24;
    double x = 0.5, step = 0.25;
    for (int i = 0; i < bisections; ++i, step /= 2) x += window_integral(x) < share ? step : -step;
    return static_cast<float>((2 * x - 1) * blackman_harris_radius);
}

}  // namespace

// The inverse CDF is tabulated, spaced by the square root of the distance from an end, since the quantiles are steep in
// the tails.
Float8 sample_blackman_harris(Float8 u) {
    static const std::array<float, filter_steps + 2> quantiles = [] {
        std::array<float, filter_steps + 2> table{};
        for (int i = 0; i <= filter_steps; ++i) table[i] = filter_quantile(square(double(i) / filter_steps) / 2);
        return table;
    }();
    const Float8 place = sqrt(min(u, 1.0F - u) * 2.0F) * float{filter_steps};
    const Uint8 step = to_whole(place);
    const Float8 below = gather(quantiles.data(), step), above = gather(quantiles.data() + 1, step);
    return flip_sign(below + (above - below) * (place - to_float(step)), 0.5F - u);
}

}  // namespace smear
