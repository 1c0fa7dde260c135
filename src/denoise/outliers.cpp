#include "denoise/outliers.hpp"

#include <tbb/parallel_for_each.h>

#include "denoise/pyramid.hpp"
#include "image/color.hpp"

namespace smear {
namespace {

constexpr int outlier_radius = 2;
/// A pixel's outlier weight ramps from 0 at this ratio to its neighbourhood to 1 at twice the ratio. A line that is one
/// pixel wide has a ratio of 6, and is not a highlight.
constexpr float firefly_ratio = 4, highlight_ratio = 8;
/// The ramps from firefly to highlight, in Kish's effective sample size: the squared sum over the sum of squares.
/// Several fireflies can land in one pixel, but two specular paths to an emitter are rarely a coincidence, so glints
/// need fewer samples and are counted over 3 x 3 pixels.
constexpr float agreeing_paths = 3, certain_paths = 6, agreeing_glints = 1.2F, certain_glints = 1.7F;
/// A density of fireflies at which they are left to the denoiser, which follows shapes. The weight ramps up from
/// `least` others as bright within `radius` to three times as many. The small one suits a focused caustic, and the wide
/// one a room lit by uplights.
struct Crowd {
    float least;
    int radius;
};
constexpr Crowd small_crowd{1.5F, 3}, wide_crowd{3, 12};
/// Fireflies begin to be deposited in a pyramid cell once their noise falls to this fraction of its light, and all are
/// at half of it. A lone one then brightens the pixels around it by less than a tenth.
constexpr float settling_noise = 0.3F;
/// A firefly with more than this fraction of the image's energy would make an animation flash, however widely it were
/// spread. From there to three times as much it is faded out, unless the image has several as bright, and so is lit by
/// them.
constexpr float flashing_share = 0.02F, few_peers = 4, many_peers = 8;
/// The same for a glint. Its light belongs to one point, so a glow around that shows much sooner.
constexpr float flashing_glint_share = 1e-4F;

/// Predicts a pixel's colour from its neighbours, scaled up where its albedo is higher than theirs.
Rgb light_around(const Grid<Rgb>& light, const Grid<float>& albedo, const Rgb& own, int x, int y) {
    Rgb sum;
    float albedos = 0, count = 0;
    for_each_around(light, x, y, outlier_radius, [&](std::size_t i) {
        if (i == light.index(x, y)) return;
        sum += light.values[i];
        albedos += albedo.values[i];
        ++count;
    });
    if (count == 0) return own;
    // If the neighbours' albedos sum to less than its own, as for a speck against black, its own value fills the gap.
    if (albedos < albedo(x, y)) return sum + own * (1 - albedos / albedo(x, y));
    return albedos > 0 ? sum * max(1 / count, albedo(x, y) / albedos) : sum / count;
}

/// Returns the confidence, from 0 to 1, that a pixel's `excess` luminance is a highlight and not a firefly.
float agreement(const FeatureBuffers& features, const Grid<float>& excess, int x, int y) {
    float sum = 0, root = 0;
    for_each_around(excess, x, y, 1, [&](std::size_t i) {
        sum += excess.values[i];
        root = std::hypot(root, features.glint.values[i]);
    });
    return min(ramp(square(sum / root), agreeing_glints, certain_glints),
               ramp(square(excess(x, y) / features.peak(x, y)), agreeing_paths, certain_paths));
}

/// Returns from 0 to 1 how far the fireflies around a pixel reach that density, corrected for the image's edges.
float share_in(const Crowd& crowd, const Grid<float>& fireflies, int x, int y) {
    const float own = fireflies(x, y);
    float sum = 0, count = 0;
    for_each_around(fireflies, x, y, crowd.radius, [&](std::size_t i) {
        sum += min(fireflies.values[i], own);
        ++count;
    });
    return ramp((sum / own - 1) * min(square(2 * crowd.radius + 1) / count, 4.0F), crowd.least, 3 * crowd.least);
}

/// Returns an image of the fireflies in units of `key`, with those that would flash faded out. `total` is the sum of
/// the luminances without them.
Grid<Rgb> usable_fireflies(std::span<const Outlier> outliers, double total, float key, const Grid<Rgb>& picture) {
    std::vector<Outlier> sorted(outliers.begin(), outliers.end());
    std::ranges::stable_sort(sorted, {}, [](const Outlier& outlier) { return luminance(outlier.firefly); });
    Grid<Rgb> fireflies(picture.width, picture.height);
    double fainter = 0;
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        const double own = luminance(sorted[i].firefly);
        if (!(own > 0)) continue;
        const auto peers = static_cast<float>(fainter / own + static_cast<double>(sorted.size() - i)),
                   share = static_cast<float>(min(own / (total + fainter), 1.0));
        const float flashing = sorted[i].is_glint ? flashing_glint_share : flashing_share,
                    kept = max(1 - ramp(share, flashing, 3 * flashing), ramp(peers, few_peers, many_peers));
        fireflies.values[sorted[i].pixel] = sorted[i].firefly * kept / key;
        fainter += own;
    }
    return fireflies;
}

/// The sums over a cell of the pyramid, in units of the picture's key.
struct FireflyCell {
    /// The weight by which pixels share the fireflies' energy.
    Rgb share_weight;
    Rgb fireflies;
    /// The luminance without them, and the sum of their squared luminances.
    float light = 0;
    float squares = 0;

    FireflyCell operator*(float share) const {
        return {share_weight * share, fireflies * share, light * share, squares * share};
    }
    void operator+=(const FireflyCell& other) {
        share_weight += other.share_weight;
        fireflies += other.fireflies;
        light += other.light;
        squares += other.squares;
    }

    /// Returns the energy that is deposited at this level, per unit of `share_weight`.
    Rgb settle(bool is_top) {
        const float all = light + luminance(fireflies);
        if (!(all > 0 && min_of(share_weight) > 0)) return {};
        const float left = is_top ? 0 : ramp(sqrt(squares) / all, settling_noise / 2, settling_noise);
        const Rgb settled = fireflies * (1 - left);
        fireflies = fireflies * left;
        light += luminance(settled);
        squares *= square(left);
        return settled / share_weight;
    }
};

}  // namespace

std::vector<Outlier> take_outliers(const FeatureBuffers& features, Grid<Rgb>& light) {
    const Grid<float> albedo = Grid<float>::of(
        light.width, light.height, [&](std::size_t i) { return max_of(rgb_of(features.albedo.values[i])); });
    const auto ratio_of = [](const Rgb& own, const Rgb& around) { return max_of(own) / max_of(around); };
    // One outlier must not mask another, so pixels are compared with a copy whose outliers are suppressed.
    Grid<Rgb> calm = light;
    for_each_pixel(light, [&](int x, int y) {
        const Rgb &own = light(x, y), around = light_around(light, albedo, own, x, y);
        calm(x, y) = own - max_each(own - around, {}) * ramp(ratio_of(own, around), firefly_ratio, 2 * firefly_ratio);
    });

    Grid<float> excess(light.width, light.height);
    std::vector<Outlier> outliers = collect<Outlier>(light, [&](int x, int y) -> std::optional<Outlier> {
        const Rgb &own = light(x, y), around = light_around(calm, albedo, own, x, y),
                  beyond = max_each(own - around, {});
        excess(x, y) = luminance(beyond);
        const float ratio = ratio_of(own, around);
        if (!(ratio > firefly_ratio)) return std::nullopt;
        return Outlier{light.index(x, y), beyond * ramp(ratio, highlight_ratio, 2 * highlight_ratio),
                       beyond * ramp(ratio, firefly_ratio, 2 * firefly_ratio)};
    });
    const auto for_each_outlier = [&](const auto& visit) {
        tbb::parallel_for_each(outliers, [&](Outlier& outlier) {
            visit(outlier, static_cast<int>(outlier.pixel % light.width),
                  static_cast<int>(outlier.pixel / light.width));
        });
    };
    Grid<float> fireflies(light.width, light.height);
    for_each_outlier([&](Outlier& outlier, int x, int y) {
        const float sure = agreement(features, excess, x, y);
        outlier.is_glint = features.glint(x, y) > features.peak(x, y);
        outlier.highlight = outlier.highlight * sure;
        outlier.firefly = outlier.firefly * (1 - sure);
        fireflies(x, y) = luminance(outlier.firefly);
    });
    for_each_outlier([&](Outlier& outlier, int x, int y) {
        // The filter sees one at the edge twice, mirrored, and would take the pair for a highlight.
        const float inset = static_cast<float>(std::min({x, y, light.width - 1 - x, light.height - 1 - y}));
        const float left = fireflies(x, y) > 0
                               ? max(share_in(small_crowd, fireflies, x, y), share_in(wide_crowd, fireflies, x, y)) *
                                     ramp(inset, -1, 3)
                               : 0;
        outlier.left = fireflies(x, y) * left;
        outlier.firefly = outlier.firefly * (1 - left);
        light(x, y) = max_each(light(x, y) - outlier.highlight - outlier.firefly, {});
    });
    return outliers;
}

void return_outliers(std::span<const Outlier> outliers, const FeatureBuffers& features, float key, Grid<Rgb>& light) {
    if (outliers.empty()) return;
    const auto lit_luminance = [&](std::size_t i) {
        return features.is_lit(i) ? max(luminance(light.values[i] - features.glow.values[i]), 0.0F) / key : 0;
    };
    // By the albedo alone a shadow would fill with light, and by the light alone a caustic would leave the shadow.
    const auto share_weight = [&](std::size_t i) {
        constexpr float least = 0.01F, darkest = 0.3F;
        return features.is_lit(i) ? max_each(rgb_of(features.albedo.values[i]), Rgb::all(least)) *
                                        sqrt(min(lit_luminance(i), 1.0F) + darkest)
                                  : Rgb{};
    };

    double total = 0;
    for (std::size_t i = 0; i < light.values.size(); ++i) total += lit_luminance(i);
    const Grid<Rgb> fireflies = usable_fireflies(outliers, total * key, key, light);
    const auto cell_of = [&](std::size_t i) {
        return FireflyCell{share_weight(i), fireflies.values[i], lit_luminance(i),
                           square(luminance(fireflies.values[i]))};
    };
    const Grid<Rgb> gains = pull_push(downsampled(light.width, light.height, cell_of),
                                      [](FireflyCell& cell, int, bool is_top) { return cell.settle(is_top); });
    for_each_pixel(
        light, [&](int x, int y) { light(x, y) += upsampled(gains, x, y) * share_weight(light.index(x, y)) * key; });
    for (const Outlier& outlier : outliers) light.values[outlier.pixel] += outlier.highlight;
}

}  // namespace smear
