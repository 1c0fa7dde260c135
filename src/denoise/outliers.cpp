#include "denoise/outliers.hpp"

#include <tbb/parallel_for_each.h>

#include "denoise/pyramid.hpp"
#include "image/color.hpp"

namespace smear {
namespace {

constexpr int outlier_radius = 2;
/// From this many times the light around it a pixel begins to be an outlier, and from twice as many it wholly is one.
/// A line that is one pixel wide has six times the light around it, and is no highlight.
constexpr float firefly_ratio = 4, highlight_ratio = 8;
/// How many equal samples begin to make a highlight, and how many make one for certain. They are counted as Kish's
/// effective sample size: the squared sum over the sum of squares. Fireflies can meet in a pixel by chance, but hardly
/// two rays at the image of a lamp, so those need fewer, and count in the pixels beside them too.
constexpr float agreeing_paths = 3, certain_paths = 6, agreeing_glints = 1.2F, certain_glints = 1.7F;
/// With this many others as bright within that radius, fireflies begin to be dense enough for the filter, which follows
/// shapes, and with three times as many they are. A focused caustic is a small crowd, and an uplit room a wide one.
struct Crowd {
    float least;
    int radius;
};
constexpr Crowd small_crowd{1.5F, 3}, wide_crowd{3, 12};
/// Fireflies begin to settle in a cell once their noise is this share of its light, and have all settled at half of it.
/// A lone one then brightens the pixels around it by less than a tenth.
constexpr float settling_noise = 0.3F;
/// A firefly that is worth more than this share of the whole picture would make a film flash, however widely it were
/// spread. From there to three times as much it fades out, unless the picture has several as bright, and so is lit by
/// them.
constexpr float flashing_share = 0.02F, few_peers = 4, many_peers = 8;

/// The light that a pixel would have if it were lit as the others around it are.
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
    // Where less than its own surface is around it, as for a speck before a void, a pixel vouches for itself.
    if (albedos < albedo(x, y)) return sum + own * (1 - albedos / albedo(x, y));
    return albedos > 0 ? sum * max(1 / count, albedo(x, y) / albedos) : sum / count;
}

/// How sure it is that a pixel's `excess` luminance is more than a rare path's.
float agreement(const FeatureBuffers& features, const Grid<float>& excess, int x, int y) {
    float sum = 0, root = 0;
    for_each_around(excess, x, y, 1, [&](std::size_t i) {
        sum += excess.values[i];
        root = std::hypot(root, features.glint.values[i]);
    });
    return min(ramp(square(sum / root), agreeing_glints, certain_glints),
               ramp(square(excess(x, y) / features.peak(x, y)), agreeing_paths, certain_paths));
}

/// From 0 to 1, how far the firefly at a pixel is in such a crowd, as if the picture went on beyond its edges.
float share_in(const Crowd& crowd, const Grid<float>& fireflies, int x, int y) {
    const float own = fireflies(x, y);
    float sum = 0, count = 0;
    for_each_around(fireflies, x, y, crowd.radius, [&](std::size_t i) {
        sum += min(fireflies.values[i], own);
        ++count;
    });
    return ramp((sum / own - 1) * min(square(2 * crowd.radius + 1) / count, 4.0F), crowd.least, 3 * crowd.least);
}

/// The fireflies of a picture whose luminances sum to `total` without them, in units of its key.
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
        const float kept = max(1 - ramp(share, flashing_share, 3 * flashing_share), ramp(peers, few_peers, many_peers));
        fireflies.values[sorted[i].pixel] = sorted[i].firefly * kept / key;
        fainter += own;
    }
    return fireflies;
}

/// The sums over a cell of the pyramid, in units of the picture's key.
struct FireflyCell {
    /// How much of the fireflies' light each pixel takes.
    Rgb appetite;
    Rgb fireflies;
    /// The luminance without them, and the sum of their squared luminances.
    float light = 0;
    float squares = 0;

    FireflyCell operator*(float share) const {
        return {appetite * share, fireflies * share, light * share, squares * share};
    }
    void operator+=(const FireflyCell& other) {
        appetite += other.appetite;
        fireflies += other.fireflies;
        light += other.light;
        squares += other.squares;
    }

    /// Returns the light that settles here, for each unit of appetite.
    Rgb settle(bool is_top) {
        const float all = light + luminance(fireflies);
        if (!(all > 0 && min_of(appetite) > 0)) return {};
        const float left = is_top ? 0 : ramp(sqrt(squares) / all, settling_noise / 2, settling_noise);
        const Rgb settled = fireflies * (1 - left);
        fireflies = fireflies * left;
        light += luminance(settled);
        squares *= square(left);
        return settled / appetite;
    }
};

}  // namespace

std::vector<Outlier> take_outliers(const FeatureBuffers& features, Grid<Rgb>& light) {
    const Grid<float> albedo = Grid<float>::of(
        light.width, light.height, [&](std::size_t i) { return max_of(rgb_of(features.albedo.values[i])); });
    const auto ratio_of = [](const Rgb& own, const Rgb& around) { return max_of(own) / max_of(around); };
    // One outlier must not hide another, so the pixels that each is judged by have lost their own.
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
    const auto appetite = [&](std::size_t i) {
        constexpr float least = 0.01F, darkest = 0.3F;
        return features.is_lit(i) ? max_each(rgb_of(features.albedo.values[i]), Rgb::all(least)) *
                                        sqrt(min(lit_luminance(i), 1.0F) + darkest)
                                  : Rgb{};
    };

    double total = 0;
    for (std::size_t i = 0; i < light.values.size(); ++i) total += lit_luminance(i);
    const Grid<Rgb> fireflies = usable_fireflies(outliers, total * key, key, light);
    const auto cell_of = [&](std::size_t i) {
        return FireflyCell{appetite(i), fireflies.values[i], lit_luminance(i), square(luminance(fireflies.values[i]))};
    };
    const Grid<Rgb> gains = settle_by_scale(halved(light.width, light.height, cell_of),
                                            [](FireflyCell& cell, int, bool is_top) { return cell.settle(is_top); });
    for_each_pixel(light,
                   [&](int x, int y) { light(x, y) += doubled(gains, x, y) * appetite(light.index(x, y)) * key; });
    for (const Outlier& outlier : outliers) light.values[outlier.pixel] += outlier.highlight;
}

}  // namespace smear
