#include "studio/light_meter.hpp"

#include <tbb/task_arena.h>

#include "image/color.hpp"
#include "render/renderer.hpp"

namespace smear {
namespace {

constexpr int metered_frames = 3, metered_pixels = 2500, metered_samples = 16;
/// A pixel that is less covered than this is too noisy to tell.
constexpr float least_metered_alpha = 0.2F;
/// This share of the lit pixels may be highlights or lamps, which count as no brighter than the rest.
constexpr double highlight_share = 0.08;
constexpr double middle_tone = 0.22, brightest_tone = 0.8;

/// Of the pixels that show an object, from dark to bright.
std::vector<float> levels_of(const Image& image) {
    std::vector<float> levels;
    for (std::size_t i = 0; i < image.pixel_count(); ++i) {
        const auto value = [&](int channel) { return image.channels[channel].values[i]; };
        const Rgb color{value(0), value(1), value(2)};
        // A strong colour burns out sooner than its luminance says.
        if (value(3) >= least_metered_alpha) levels.push_back((luminance(color) + max_of(color)) / 2 / value(3));
    }
    std::ranges::sort(levels);
    return levels;
}

double stops_for(std::vector<float> levels) {
    std::erase(levels, 0.0F);
    if (levels.empty()) return 0;
    std::ranges::sort(levels);
    const auto size = static_cast<double>(levels.size());
    const double bright = levels[static_cast<std::size_t>(size * (1 - highlight_share))];
    double sum = 0;
    for (const float level : levels) sum += min<double>(level, bright);
    return std::log2(min(middle_tone * size / sum, brightest_tone / bright));
}

}  // namespace

Metering meter_light(const Scene& scene) {
    const double aspect = double{1} * scene.settings.width / scene.settings.height;
    const auto side = [](double squared) { return std::clamp(static_cast<int>(sqrt(squared)), 1, metered_pixels); };
    const RenderSettings settings{.width = side(metered_pixels * aspect),
                                  .height = side(metered_pixels / aspect),
                                  .max_samples = metered_samples,
                                  .transparent_background = true,
                                  .filter_glossy = scene.settings.filter_glossy};
    Renderer renderer(scene, tbb::this_task_arena::max_concurrency());
    const Timeline& timeline = scene.timeline;
    const int count = min(metered_frames, timeline.frame_count);
    Metering metering;
    std::vector<float> all;
    for (int i = 0; i < count; ++i) {
        const int frame = timeline.first_frame + timeline.frame_count * (2 * i + 1) / (2 * count);
        const std::vector<float> levels = levels_of(renderer.render({settings, frame}).image);
        if (levels.empty()) continue;
        metering.upper_quartiles.push_back(levels[levels.size() * 3 / 4]);
        metering.brightest = max(metering.brightest, levels.back());
        all.insert(all.end(), levels.begin(), levels.end());
    }
    metering.stops = stops_for(std::move(all));
    return metering;
}

}  // namespace smear
