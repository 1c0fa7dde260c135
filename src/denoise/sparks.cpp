#include "denoise/sparks.hpp"

namespace smear {
namespace {

constexpr int spark_radius = 2;
/// Emission up to this many times the local median may be noise on a broad emitter.
constexpr float broad_glow_limit = 2;

/// Emission that fills this many pixels within `blur_radius` is a blurred edge or a bokeh disc, and is better denoised.
constexpr float least_blur_area = 7, certain_blur_area = 12;
constexpr int blur_radius = 4;

/// Returns the effective area in pixels of the emission around a pixel: sum(value - min) / (max - min).
float filled_area(const Grid<Rgb>& glow, int x, int y) {
    float sum = 0, count = 0, low = infinity_f, high = 0;
    for_each_around(glow, x, y, blur_radius, [&](std::size_t i) {
        const float value = max_of(glow.values[i]);
        sum += value;
        ++count;
        low = min(low, value);
        high = max(high, value);
    });
    return (sum - low * count) / (high - low);
}

template <class T, class Measure>
float median_around(const Grid<T>& grid, int x, int y, const Measure& measure) {
    std::array<float, square(2 * spark_radius + 1)> values{};
    auto end = values.begin();
    for_each_around(grid, x, y, spark_radius, [&](std::size_t i) { *end++ = measure(grid.values[i]); });
    // The lower of two, so that in a picture of two pixels a spark is not its own surroundings.
    const auto middle = values.begin() + (end - values.begin() - 1) / 2;
    std::nth_element(values.begin(), middle, end);
    return *middle;
}

}  // namespace

std::vector<Spark> take_sparks(const Grid<Rgb>& glow, Grid<Rgb>& light, Grid<float>& alpha) {
    std::vector<Spark> sparks = collect<Spark>(glow, [&](int x, int y) -> std::optional<Spark> {
        const float own = max_of(glow(x, y));
        if (own == 0) return std::nullopt;
        const float broad = broad_glow_limit * median_around(glow, x, y, max_of<float>);
        if (own <= broad) return std::nullopt;
        const float share = (1 - broad / own) * (1 - ramp(filled_area(glow, x, y), least_blur_area, certain_blur_area));
        if (share == 0) return std::nullopt;
        return Spark{glow.index(x, y), min_each(glow(x, y), light(x, y)) * share,
                     max(alpha(x, y) - median_around(alpha, x, y, std::identity()), 0.0F) * share};
    });
    for (const Spark& spark : sparks) {
        light.values[spark.pixel] = light.values[spark.pixel] - spark.light;
        alpha.values[spark.pixel] -= spark.alpha;
    }
    return sparks;
}

}  // namespace smear
