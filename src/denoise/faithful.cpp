#include "denoise/faithful.hpp"

#include <numeric>

#include "denoise/pyramid.hpp"
#include "denoise/rim.hpp"
#include "image/color.hpp"

namespace smear {
namespace {

/// A pixel whose neighbourhood of this radius is constant has no noise to remove, and keeps its exact value.
constexpr int even_radius = 8;
/// A pixel moves by at most this many standard deviations of the noise that was measured within that radius.
constexpr float most_deviations = 5;
constexpr int deviation_radius = 3;
/// Energy is restored in regions at least 2^4 pixels across. Smaller ones would restore the noise too.
constexpr int region_level = 4;

template <class T>
Grid<std::uint8_t> uneven_pixels(const Grid<T>& grid) {
    const auto differs = [&](std::size_t i) -> std::uint8_t {
        const std::size_t width = grid.width;
        return (i % width > 0 && grid.values[i] != grid.values[i - 1]) ||
               (i >= width && grid.values[i] != grid.values[i - width]);
    };
    return join_around(Grid<std::uint8_t>::of(grid.width, grid.height, differs), even_radius,
                       std::bit_or<std::uint8_t>());
}

/// The sums over a cell of the pyramid.
struct LightBalance {
    Rgb lost;
    Rgb left;
    Rgb variance;
    /// The weight by which pixels share the restored energy.
    Rgb share_weight;

    LightBalance operator*(float share) const {
        return {lost * share, left * share, variance * share, share_weight * share};
    }
    void operator+=(const LightBalance& other) {
        lost += other.lost;
        left += other.left;
        variance += other.variance;
        share_weight += other.share_weight;
    }

    /// Restores the lost energy as far as its estimate is reliable, and returns it per unit of `share_weight`.
    Rgb settle(bool is_top) {
        constexpr float slight_noise = 0.03F, telling_deviations = 2, least_weight = 1e-12F;
        Rgb gain;
        for (int c = 0; c < 3; ++c) {
            if (!(share_weight[c] > least_weight)) continue;
            const float noise = sqrt(variance[c]),
                        known = is_top ? 1
                                       : max(1 - ramp(noise / left[c], slight_noise, 2 * slight_noise),
                                             ramp(abs(lost[c]) / noise, telling_deviations, 2 * telling_deviations));
            gain[c] = known * lost[c] / share_weight[c];
            lost[c] *= 1 - known;
        }
        return gain;
    }
};

/// Returns each pixel's local mean, over a pyramid cell at `region_level`.
Grid<float> mean_in_regions(const Grid<float>& grid, int level = 0) {
    if (level == region_level) return grid;
    const Grid<float> above = mean_in_regions(downsampled(grid), level + 1);
    Grid<float> means(grid.width, grid.height);
    for_each_pixel(means, [&](int x, int y) { means(x, y) = upsampled(above, x, y) / 4; });
    return means;
}

/// Returns the standard deviation that fireflies give the lit pixels, including those that happened to get none.
Grid<float> firefly_noise(std::span<const Outlier> outliers, float key, const FeatureBuffers& features) {
    Grid<float> noise(features.lit.width, features.lit.height);
    for (const Outlier& outlier : outliers) noise.values[outlier.pixel] = square(outlier.left / key);
    noise = mean_in_regions(noise);
    return Grid<float>::of(noise.width, noise.height,
                           [&](std::size_t i) { return features.is_lit(i) ? sqrt(noise.values[i]) * key : 0; });
}

/// Rescales `clean` so that each region has the energy of `noisy`. Pixel i is measured in units of `unit(i)`, and its
/// correction is weighted by `correction_weight(i)`.
template <class Unit, class Weight>
void balance_light(const Grid<Rgb>& noisy, const Unit& unit, const Weight& correction_weight, Grid<Rgb>& clean) {
    const auto balance_of = [&](std::size_t i) {
        const Rgb lost = (noisy.values[i] - clean.values[i]) / unit(i), left = clean.values[i] / unit(i);
        return LightBalance{lost, left, lost * lost, left * correction_weight(i)};
    };
    const auto gain_of = [](LightBalance& cell, int level, bool is_top) {
        return level >= region_level || is_top ? cell.settle(is_top) : Rgb{};
    };
    const Grid<Rgb> gains = pull_push(downsampled(clean.width, clean.height, balance_of), gain_of);
    for_each_pixel(clean, [&](int x, int y) {
        constexpr float most_gain = 8;
        const Rgb gain = upsampled(gains, x, y) * correction_weight(clean.index(x, y));
        for (int c = 0; c < 3; ++c) clean(x, y)[c] *= 1 + within(gain[c], -1, most_gain);
    });
}

/// Corrects the network's energy bias. It was trained for the least error on a compressed scale, so it darkens very
/// noisy regions and misjudges very bright ones.
void restore_light(const Grid<Rgb>& noisy, float key, Grid<Rgb>& clean) {
    constexpr int brightness_radius = 2;
    constexpr float darkest = 0.01F, brightest = 1e6F;
    const Grid<float> brightness =
        mean_around(Grid<float>::of(clean.width, clean.height,
                                    [&](std::size_t i) { return max_of(clean.values[i]) + darkest * key; }),
                    brightness_radius);
    // The first pass uses relative errors, so that an error in an emitter does not tint the wall beside it. The second
    // gives the remaining absolute error to the bright pixels.
    balance_light(
        noisy, [&](std::size_t i) { return brightness.values[i]; }, [](std::size_t) { return 1.0F; }, clean);
    balance_light(
        noisy, [&](std::size_t i) { return max(key, brightness.values[i] / brightest); },
        [&](std::size_t i) { return min(brightness.values[i] / key, brightest); }, clean);
}

/// Clamps `clean` to within `most_deviations` of `noisy`. `unseen` is the standard deviation of noise that `variance`
/// may have missed.
void hold_within_noise(const Grid<Rgb>& noisy, const Grid<float>& variance, const Grid<float>& unseen,
                       Grid<Rgb>& clean) {
    const Grid<float> around = mean_around(variance, deviation_radius);
    // The variance is of luminance, which understates that of a saturated channel.
    const Grid<float> saturation = join_around(
        Grid<float>::of(noisy.width, noisy.height,
                        [&](std::size_t i) { return within(max_of(noisy.values[i]) / luminance(noisy.values[i]), 1); }),
        deviation_radius, [](float a, float b) { return max(a, b); });
    for_each_pixel(clean, [&](int x, int y) {
        const Rgb most = Rgb::all(most_deviations * (sqrt(around(x, y)) + unseen(x, y)) * saturation(x, y));
        clean(x, y) = min_each(max_each(clean(x, y), noisy(x, y) - most), noisy(x, y) + most);
    });
}

/// The feature buffers hardly show an emitter's texture, so the filter would blur it. On emitters, what it removes from
/// a neighbourhood is therefore limited to about the measured variance.
void keep_glowing_detail(const Grid<Rgb>& noisy, const FeatureBuffers& features, Grid<Rgb>& clean) {
    constexpr float most_removed_variance = 1.5F;
    const auto only_glows = [&](std::size_t i) { return max_of(features.glow.values[i]) > 0 && !features.is_lit(i); };
    const Grid<float> removed = Grid<float>::of(
        noisy.width, noisy.height, [&](std::size_t i) { return square(luminance(noisy.values[i] - clean.values[i])); });
    for_each_pixel(clean, [&](int x, int y) {
        if (!only_glows(clean.index(x, y))) return;
        float variances = 0, removals = 0;
        for_each_around(clean, x, y, deviation_radius, [&](std::size_t i) {
            variances += features.variance.values[i];
            removals += removed.values[i];
        });
        if (removals > most_removed_variance * variances)
            clean(x, y) = lerp(noisy(x, y), clean(x, y), most_removed_variance * variances / removals);
    });
}

}  // namespace

float key_of(const Grid<Rgb>& light) {
    // The geometric mean of the regions' means, after Reinhard et al., "Photographic tone reproduction for digital
    // images" (2002). Regions count less as they near black, and so hardly at all if a stray sample is all they have.
    constexpr double black = 1e-4, dimmest = 1e-30;
    Grid<float> sums =
                    downsampled(light.width, light.height, [&](std::size_t i) { return luminance(light.values[i]); }),
                areas = downsampled(light.width, light.height, [](std::size_t) { return 1.0F; });
    for (int level = 1; level < region_level; ++level) {
        sums = downsampled(sums);
        areas = downsampled(areas);
    }
    const double mean =
        std::accumulate(sums.values.begin(), sums.values.end(), 0.0) / static_cast<double>(light.values.size());
    double logs = 0, weights = 0;
    for (std::size_t i = 0; i < sums.values.size(); ++i) {
        const double own = sums.values[i] / areas.values[i];
        if (!(own > 0)) continue;
        const double weight = areas.values[i] * own / (own + black * mean);
        logs += weight * std::log(own);
        weights += weight;
    }
    return weights > 0 ? static_cast<float>(max(std::exp(logs / weights), dimmest)) : middle_grey;
}

Grid<Rgb> filtered_light(const Grid<Rgb>& noisy, std::span<const Outlier> outliers, float key,
                         const FeatureBuffers& features, FrameFilter& filter) {
    const Grid<std::uint8_t> uneven = uneven_pixels(noisy);
    if (std::ranges::count(uneven.values, 1) == 0) return noisy;
    Grid<Rgb> clean = filter.cleaned({noisy, features.albedo, features.normal, key});
    restore_light(noisy, key, clean);
    const Grid<float> unseen = firefly_noise(outliers, key, features);
    if (features.is_variance_measured) {
        keep_glowing_detail(noisy, features, clean);
        hold_within_noise(noisy, features.variance, unseen, clean);
    }
    for_each_pixel(clean, [&](int x, int y) {
        if (uneven(x, y) == 0 && unseen(x, y) == 0) clean(x, y) = noisy(x, y);
    });
    return clean;
}

Grid<float> filtered_matte(const Grid<float>& noisy, const FeatureBuffers& features, FrameFilter& filter) {
    if (std::ranges::adjacent_find(noisy.values, std::not_equal_to()) == noisy.values.end()) return noisy;
    const Grid<Rgb> grey =
        Grid<Rgb>::of(noisy.width, noisy.height, [&](std::size_t i) { return Rgb::all(noisy.values[i]); });
    const Grid<Rgb> clean = filter.cleaned({grey, features.albedo, features.normal, std::nullopt});
    const Grid<float> low = join_around(noisy, rim_radius, [](float a, float b) { return min(a, b); }),
                      high = join_around(noisy, rim_radius, [](float a, float b) { return max(a, b); });
    return Grid<float>::of(noisy.width, noisy.height,
                           [&](std::size_t i) { return within(clean.values[i].y, low.values[i], high.values[i]); });
}

}  // namespace smear
