#pragma once

#include "image/color.hpp"
#include "integrator/path_tracer.hpp"

namespace smear {

/// A pixel's samples take turns, four at a time, in two batches. Each is stratified as the whole is, so the gap between
/// them measures the noise that is really left.
constexpr std::size_t feature_batch_of(std::uint32_t sample_number) { return sample_number / 4 % 2; }

/// The variance of a pixel's mean, from the sum and the size of each batch; 0 while one is empty.
inline double variance_of_batches(const std::array<double, 2>& sums, const std::array<std::uint32_t, 2>& counts) {
    const double first = counts[0], second = counts[1];
    if (first * second == 0) return 0;
    return square(sums[0] / first - sums[1] / second) * first * second / square(first + second);
}

/// What one pixel's samples tell the denoiser.
struct FeatureSums {
    Vec3d albedo;
    Vec3d normal;
    Vec3d glow;
    /// Of the luminance that came by a rough surface or a medium, and of that which curved mirrors and glass showed.
    double rough_squares = 0;
    double glint_squares = 0;
    /// Of each batch.
    std::array<double, 2> luminances{};
    std::array<std::uint32_t, 2> counts{};

    void add(std::uint32_t sample_number, const SampleColor& sample, const FirstHit& hit) {
        if (is_finite(hit.features.albedo)) albedo += hit.features.albedo.as<double>();
        if (is_finite(hit.features.normal)) normal += hit.features.normal.as<double>();
        const std::size_t batch = feature_batch_of(sample_number);
        const float whole = luminance(sample.color);
        ++counts[batch];
        luminances[batch] += hit.caught ? shadowed(whole, *hit.caught) : whole;
        if (hit.caught || !is_finite(hit.glow.color) || !std::isfinite(hit.glow.specular)) return;

        // A clamp may have left the sample less than it was given.
        const Rgb own_glow = min_each(max_each(hit.glow.color, {}), sample.color);
        const double specular = min(hit.glow.specular, whole);
        glow += own_glow.as<double>();
        rough_squares += square(whole - specular);
        glint_squares += square(max<double>(specular - max(hit.glow.undistorted, luminance(own_glow)), 0));
    }

    /// Of the pixel's mean luminance.
    [[nodiscard]] double variance() const { return variance_of_batches(luminances, counts); }

private:
    /// A caught sample has the colour of what lies behind it, and all its noise is in its shadow.
    static float shadowed(float whole, const FirstHit::Catch& caught) {
        if (!(caught.reached < caught.open)) return whole;
        const float darkness = caught.reached > 0 ? 1 - caught.reached / caught.open : 1;
        return max(whole - luminance(caught.behind) * darkness, 0.0F);
    }
};

}  // namespace smear
