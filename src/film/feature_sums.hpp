#pragma once

#include "image/color.hpp"
#include "integrator/path_tracer.hpp"

namespace smear {

/// A pixel's samples alternate, four at a time, between two half buffers. Each is stratified as the whole is, so their
/// difference measures the noise that is really left.
constexpr std::size_t feature_batch_of(std::uint32_t sample_number) { return sample_number / 4 % 2; }

/// The variance of a pixel's mean, from the sum and the size of each batch; 0 while one is empty.
inline double variance_of_batches(const std::array<double, 2>& sums, const std::array<std::uint32_t, 2>& counts) {
    const double first = counts[0], second = counts[1];
    if (first * second == 0) return 0;
    return square(sums[0] / first - sums[1] / second) * first * second / square(first + second);
}

/// One pixel's sums for the denoiser's feature buffers.
struct FeatureSums {
    Vec3d albedo;
    Vec3d normal;
    Vec3d glow;
    /// Sums of squared luminance: of light that a rough surface or a medium scattered, and of light that came by curved
    /// specular surfaces.
    double rough_squares = 0;
    double glint_squares = 0;
    /// The sum of luminance and the sample count of each half buffer.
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

        // Clamping may have made the sample's colour less than these parts of it.
        const Rgb own_glow = min_each(max_each(hit.glow.color, {}), sample.color);
        const double specular = min(hit.glow.specular, whole);
        glow += own_glow.as<double>();
        rough_squares += square(whole - specular);
        glint_squares += square(max<double>(specular - max(hit.glow.undistorted, luminance(own_glow)), 0));
    }

    /// The variance of the pixel's mean luminance.
    [[nodiscard]] double variance() const { return variance_of_batches(luminances, counts); }

private:
    /// A sample on a shadow catcher has the backdrop's colour, and all its noise is in the shadow, so apply that.
    static float shadowed(float whole, const FirstHit::Catch& caught) {
        if (!(caught.reached < caught.open)) return whole;
        const float darkness = caught.reached > 0 ? 1 - caught.reached / caught.open : 1;
        return max(whole - luminance(caught.behind) * darkness, 0.0F);
    }
};

}  // namespace smear
