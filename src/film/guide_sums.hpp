#pragma once

#include "image/color.hpp"
#include "integrator/path_tracer.hpp"

namespace smear {

/// What one pixel's samples tell the denoiser.
struct GuideSums {
    Vec3d albedo;
    Vec3d normal;
    /// The samples take turns, four at a time, in two batches. Each is stratified as the whole is, so the gap between
    /// them measures the noise that is really left.
    std::array<double, 2> luminances{};
    std::array<std::uint32_t, 2> counts{};

    void add(std::uint32_t sample_number, const SampleColor& sample, const FirstHit::Guide& guide) {
        if (is_finite(guide.albedo)) albedo += guide.albedo.as<double>();
        if (is_finite(guide.normal)) normal += guide.normal.as<double>();
        const std::size_t batch = sample_number / 4 % 2;
        luminances[batch] += luminance(sample.color);
        ++counts[batch];
    }

    /// Of the pixel's mean luminance; 0 while a batch is empty.
    [[nodiscard]] double variance() const {
        const double first = counts[0], second = counts[1];
        if (first * second == 0) return 0;
        return square(luminances[0] / first - luminances[1] / second) * first * second / square(first + second);
    }
};

}  // namespace smear
