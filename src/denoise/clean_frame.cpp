#include "denoise/clean_frame.hpp"

#include "denoise/faithful.hpp"
#include "denoise/outliers.hpp"
#include "denoise/reprojection.hpp"
#include "image/background.hpp"
#include "image/color.hpp"
#include "scene/passes.hpp"

namespace smear {
namespace {

/// The radius in pixels over which variance is averaged.
constexpr int noise_radius = 2;
/// What the filter removed counts for less than the measured variance, since some of it was detail.
constexpr float removed_noise_weight = 0.25F;
/// Sums and products of light up to this stay finite.
constexpr float brightest_light = 1e30F;
constexpr std::string_view noisy_prefix = "noisy.";
constexpr std::array<std::string_view, 3> light_channels{"R", "G", "B"};

/// The alpha of what was traced, before any plain background.
std::string_view alpha_name(const Image& image) {
    return image.find(foreground_channel) != nullptr ? foreground_channel : "A";
}

std::optional<Rgb> background_of(const Image& image, const Display& display) {
    return display.background && alpha_name(image) == foreground_channel ? std::optional(rgb_of(*display.background))
                                                                         : std::nullopt;
}

/// The gain departs from the exposure only in steps of four stops, so that neighbouring frames seldom differ.
ToneScale scale_for(const Display& display, float key) {
    constexpr double step = 4;
    const double exposure = std::clamp(display.exposure_stops, -60.0, 60.0),
                 lacking = std::log2(middle_grey / key) - exposure;
    return {static_cast<float>(std::exp2(exposure + step * std::trunc(lacking / step)))};
}

Rgb tones_of(const Rgb& light, const ToneScale& scale) {
    return {scale.tone_of(light.x), scale.tone_of(light.y), scale.tone_of(light.z)};
}

/// Denoises the colour, sets the frame's scale and tones, and converts `features.variance` to that scale.
void clean_light(Grid<Rgb> noisy, const Display& display, FeatureBuffers& features, FrameFilter& filter,
                 CleanFrame& frame) {
    const std::vector<Outlier> outliers = take_outliers(features, noisy);
    features.peak = {};
    features.glint = {};
    const float key = key_of(noisy);
    Grid<Rgb> light = filtered_light(noisy, outliers, key, features, filter);
    return_outliers(outliers, features, key, light);
    for (const Outlier& outlier : outliers) noisy.values[outlier.pixel] += outlier.highlight;

    const ToneScale& scale = frame.scale = scale_for(display, key);
    frame.tones = decltype(frame.tones)::of(light.width, light.height, [&](std::size_t i) {
        // The half buffers' variance covers noise that the filter kept. What it removed shows noise that they missed.
        float& variance = features.variance.values[i];
        const float mean = luminance(light.values[i]), deviation = sqrt(variance);
        const Rgb tone = tones_of(light.values[i], scale), removed = tones_of(noisy.values[i], scale) - tone;
        variance = square((scale.tone_of(mean + deviation) - scale.tone_of(mean - deviation)) / 2) +
                   removed_noise_weight * dot(removed, removed) / 3;
        return std::array<Imath::half, 4>{tone.x, tone.y, tone.z, 0.0F};
    });
}

Grid<Rgb> light_with_sparks(const CleanFrame& frame) {
    Grid<Rgb> light = Grid<Rgb>::of(frame.tones.width, frame.tones.height, [&](std::size_t i) {
        const auto of = [&](int c) { return frame.scale.light_of(frame.tones.values[i][c]); };
        return Rgb{of(0), of(1), of(2)};
    });
    for (const Spark& spark : frame.sparks) light.values[spark.pixel] += spark.light;
    return light;
}

}  // namespace

bool CleanFrame::leads_to(int side) const {
    return std::ranges::any_of(motions[side].values, [](const Half3& motion) { return motion[2].isFinite(); });
}

CleanFrame CleanFrame::on_scale(const ToneScale& other) const {
    CleanFrame frame{other, tones, noise, depths, motions, shares};
    const auto convert = [&](float tone) { return other.tone_of(scale.light_of(tone)); };
    for_each_pixel(tones, [&](int x, int y) {
        const float tone = tones(x, y)[1];
        frame.noise(x, y) = (convert(tone + noise(x, y)) - convert(tone - noise(x, y))) / 2;
        for (int c = 0; c < 3; ++c) frame.tones(x, y)[c] = convert(tones(x, y)[c]);
    });
    return frame;
}

CleanFrame clean_frame(Image& image, const Display& display, bool keeps_guides, FrameFilter& filter) {
    FeatureBuffers features = read_features(image, keeps_guides);
    CleanFrame frame{.depths = std::move(features.depths), .motions = std::move(features.motions)};
    dilate_motion_vectors(frame);

    const std::vector<float>&red = channel_of(image, "R"), &green = channel_of(image, "G"),
          &blue = channel_of(image, "B"), &alphas = channel_of(image, alpha_name(image));
    const std::optional<Rgb> background = background_of(image, display);
    Grid<float> alpha =
        Grid<float>::of(image.width, image.height, [&](std::size_t i) { return within(alphas[i], 0, 1); });
    Grid<Rgb> light = Grid<Rgb>::of(image.width, image.height, [&](std::size_t i) {
        const Rgb color{within(red[i], 0, brightest_light), within(green[i], 0, brightest_light),
                        within(blue[i], 0, brightest_light)};
        return background ? lift_off(color, alpha.values[i], *background) : color;
    });
    for (const std::string_view name : light_channels) channel_of(image, name) = std::vector<float>();
    LightShares shares = start_shares(image, light, features);
    if (background) add_background_to_layers(image, {environment_layer, other_light_layer}, -*background, alpha.values);
    frame.sparks = take_sparks(features.glow, light, alpha);
    frame.rim = find_rim(light, alpha);
    clean_light(std::move(light), display, features, filter, frame);
    if (!shares.layers.empty()) {
        clean_shares(image, light_with_sparks(frame), features, shares);
        frame.shares = std::make_shared<const LightShares>(std::move(shares));
    }

    const Grid<float> matte = filtered_matte(alpha, features, filter);
    for_each_pixel(matte, [&](int x, int y) {
        frame.tones(x, y)[3] = matte(x, y);
        features.variance(x, y) += removed_noise_weight * square(matte(x, y) - alpha(x, y)) / 3;
    });
    const Grid<float> variance = mean_around(std::move(features.variance), noise_radius);
    frame.noise = Grid<Imath::half>::of(image.width, image.height,
                                        [&](std::size_t i) { return Imath::half(sqrt(variance.values[i])); });
    return frame;
}

void keep_noisy_color(Image& image) {
    for (const std::string_view name : light_channels)
        image.channels.push_back({std::string(noisy_prefix).append(name), channel_of(image, name)});
    image.channels.push_back({std::string(noisy_prefix) + "A", channel_of(image, alpha_name(image))});
}

void restore_noisy_color(Image& image) {
    if (image.find(std::string(noisy_prefix) + "A") == nullptr) return;
    for (const std::string_view name : light_channels)
        channel_of(image, name) = std::move(channel_of(image, std::string(noisy_prefix).append(name)));
    channel_of(image, alpha_name(image)) = std::move(channel_of(image, std::string(noisy_prefix) + "A"));
    std::erase_if(image.channels, [](const Channel& channel) { return channel.name.starts_with(noisy_prefix); });
}

void replace_color(Image& image, const Display& display, const CleanFrame& frame, const Grid<Float4>& tones,
                   const LightShares& shares) {
    const Rgb background = background_of(image, display).value_or(Rgb{});
    const auto plane = [&](const auto& value) { return Grid<float>::of(tones.width, tones.height, value).values; };
    std::vector<float> alphas = plane([&](std::size_t i) { return within(tones.values[i][3], 0, 1); });
    for (int c = 0; c < 3; ++c) {
        channel_of(image, light_channels[c]) =
            plane([&](std::size_t i) { return within(frame.scale.light_of(tones.values[i][c]), 0, brightest_light); });
        std::vector<float>& light = channel_of(image, light_channels[c]);
        for (const RimPixel& rim : frame.rim) light[rim.pixel] = rim.bounded(c, light[rim.pixel], alphas[rim.pixel]);
        for (const Spark& spark : frame.sparks) light[spark.pixel] += spark.light[c];
    }
    for (const Spark& spark : frame.sparks) alphas[spark.pixel] = min(alphas[spark.pixel] + spark.alpha, 1.0F);
    if (!shares.layers.empty()) {
        share_out(shares, image);
        add_background_to_layers(image, {environment_layer, other_light_layer}, background, alphas);
    }
    for (int c = 0; c < 3; ++c) {
        std::vector<float>& light = channel_of(image, light_channels[c]);
        for (std::size_t i = 0; i < light.size(); ++i) light[i] += background[c] * (1 - alphas[i]);
    }
    channel_of(image, alpha_name(image)) = std::move(alphas);
}

}  // namespace smear
