#pragma once

#include <functional>
#include <vector>

#include "math/wide.hpp"
#include "support/random.hpp"

namespace smear {

inline Float8 random_lanes(Random& random) {
    Float8 lanes = 0.0F;
    for (int lane = 0; lane < lane_count; ++lane) lanes.set(lane, random.unit());
    return lanes;
}

/// Pearson's statistic, as standard deviations above its mean. Cells that expect few are pooled.
inline double chi_square_excess(const std::vector<double>& counts, const std::vector<double>& expected) {
    double sum = 0, cells = 0, pooled_count = 0, pooled_expected = 0;
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (expected[i] < 20) {
            pooled_count += counts[i];
            pooled_expected += expected[i];
            continue;
        }
        sum += square(counts[i] - expected[i]) / expected[i];
        ++cells;
    }
    sum += square(pooled_count - pooled_expected) / max(pooled_expected, 20.0);
    return (sum - cells) / sqrt(2 * cells);
}

/// An honest sampler stays under this.
inline constexpr double chi_square_limit = 5;

/// Sampled directions against their density. `sample` gives a direction of zero length for no sample.
inline double direction_chi_square(const std::function<Vec3x8(Random&)>& sample,
                                   const std::function<Float8(const Vec3x8&)>& pdf) {
    constexpr int rows = 10, columns = 20, samples = 60'000, steps = 48;
    std::vector<double> counts(rows * columns), expected(counts);
    Random random(11);
    for (int i = 0; i < samples; i += lane_count) {
        const Vec3x8 directions = sample(random);
        for_each_lane(dot(directions, directions) > 0.5F, [&](int lane) {
            const Vec3d d = lane_of(directions, lane).as<double>();
            const int row = min(rows - 1, static_cast<int>(std::acos(std::clamp(d.z, -1.0, 1.0)) / pi * rows));
            ++counts[row * columns +
                     min(columns - 1, static_cast<int>((std::atan2(d.y, d.x) + pi) / (2 * pi) * columns))];
        });
    }
    for (int column = 0; column < columns * steps; column += lane_count) {
        Float8 cosine = 0.0F, sine = 0.0F;
        for (int lane = 0; lane < lane_count; ++lane) {
            const double angle = (column + lane + 0.5) / (columns * steps) * 2 * pi - pi;
            cosine.set(lane, static_cast<float>(std::cos(angle)));
            sine.set(lane, static_cast<float>(std::sin(angle)));
        }
        for (int row = 0; row < rows * steps; ++row) {
            const float descent = (static_cast<float>(row) + 0.5F) / (rows * steps) * pi_f, level = std::sin(descent);
            const double density = prefix_sum(pdf({cosine * level, sine * level, std::cos(descent)}))[lane_count - 1];
            expected[row / steps * columns + column / steps] +=
                density * level * 2 * pi * pi / (rows * columns * steps * steps) * samples;
        }
    }
    return chi_square_excess(counts, expected);
}

}  // namespace smear
