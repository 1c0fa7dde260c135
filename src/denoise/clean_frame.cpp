#include "denoise/clean_frame.hpp"

#include <fmt/core.h>

#include "denoise/follow.hpp"
#include "image/background.hpp"
#include "image/color.hpp"
#include "scene/passes.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// Where a picture is the same this far around a pixel, it has no noise to remove, and keeps its exact value.
constexpr int even_radius = 8;
/// Noise is measured over the pixels within this many.
constexpr int noise_radius = 2;
/// What the filter removed counts for less than the measured variance, since some of it was detail.
constexpr float removed_noise_weight = 0.25F;
constexpr std::string_view noisy_prefix = "noisy.";
constexpr std::array<std::string_view, 3> light_channels{"R", "G", "B"};

[[noreturn]] void refuse_for_lack_of(std::string_view channel) {
    throw InputError(fmt::format("it has no channel {}; render it with --passes guides", channel));
}

std::vector<float>& channel_of(Image& image, std::string_view name) {
    const auto channel = std::ranges::find(image.channels, name, &Channel::name);
    if (channel == image.channels.end()) refuse_for_lack_of(name);
    return channel->values;
}

/// The alpha of what was traced, before any plain background.
std::string_view alpha_name(const Image& image) {
    return image.find(foreground_channel) != nullptr ? foreground_channel : "A";
}

std::optional<Rgb> background_of(const Image& image, const Display& display) {
    return display.background && alpha_name(image) == foreground_channel ? std::optional(rgb_of(*display.background))
                                                                         : std::nullopt;
}

ToneScale scale_for(const Display& display) {
    return {static_cast<float>(std::exp2(std::clamp(display.exposure_stops, -60.0, 60.0)))};
}

/// Within the range, and its low end for NaN.
float within(float value, float low, float high) { return value > low ? min(value, high) : low; }

/// Takes guides from an image one by one, so that a large frame never holds both forms of all.
class GuideReader {
public:
    GuideReader(Image& image, bool keeps) : image_(image), keeps_(keeps) {}

    /// `convert` is given the values of the named channels at one pixel.
    template <class Convert, class... Names>
    auto take(const Convert& convert, Names... names) {
        const auto read = [&](const auto&... values) {
            return Grid<decltype(convert(values[0]...))>::of(image_.width, image_.height,
                                                             [&](std::size_t i) { return convert(values[i]...); });
        };
        auto grid = read(channel_of(image_, names)...);
        std::erase_if(image_.channels,
                      [&](const Channel& channel) { return !keeps_ && ((channel.name == names) || ...); });
        return grid;
    }

private:
    Image& image_;
    bool keeps_;
};

Imath::half log_depth(float depth) { return depth > 0 ? std::log2(depth) : -infinity_f; }

Half3 motion_of(float right, float up, float depth) {
    constexpr float farthest = 60000;
    return {within(right, -farthest, farthest), within(-up, -farthest, farthest), log_depth(depth)};
}

/// Cleans `noisy(i)`, for each pixel i.
template <class Noisy>
Grid<Rgb> filtered(const Noisy& noisy, FrameFilter::Picture picture, FrameFilter& filter) {
    Grid<Rgb> grid = Grid<Rgb>::of(picture.width, picture.height, noisy);
    const auto differs = [&](std::size_t i) -> std::uint8_t {
        const std::size_t width = picture.width;
        return (i % width > 0 && grid.values[i] != grid.values[i - 1]) ||
               (i >= width && grid.values[i] != grid.values[i - width]);
    };
    const Grid<std::uint8_t> uneven =
        join_around(Grid<std::uint8_t>::of(grid.width, grid.height, differs), even_radius, std::bit_or<std::uint8_t>());
    if (std::ranges::count(uneven.values, 1) == 0) return grid;
    picture.color = grid.values;
    filter.clean(picture);
    for (std::size_t i = 0; i < grid.values.size(); ++i) {
        if (uneven.values[i] == 0) grid.values[i] = noisy(i);
    }
    return grid;
}

}  // namespace

bool CleanFrame::leads_to(int side) const {
    return std::ranges::any_of(motions[side].values, [](const Half3& motion) { return motion[2].isFinite(); });
}

void require_guides(const Image& image) {
    std::vector<std::string_view> names = pass_table[guides_row].channel_names();
    names.insert(names.end(), {"R", "G", "B", "A"});
    for (const std::string_view name : names) {
        if (image.find(name) == nullptr) refuse_for_lack_of(name);
    }
}

CleanFrame clean_frame(Image& image, const Display& display, bool keeps_guides, FrameFilter& filter) {
    GuideReader guides(image, keeps_guides);
    const auto limited = [](float low) { return [low](auto... values) { return Half3{within(values, low, 1)...}; }; };
    const Grid<Half3> albedo = guides.take(limited(0), "guide.albedo.R", "guide.albedo.G", "guide.albedo.B"),
                      normal = guides.take(limited(-1), "guide.normal.X", "guide.normal.Y", "guide.normal.Z");
    CleanFrame frame{.depths = guides.take(log_depth, "guide.Z")};
    frame.motions[0] = guides.take(motion_of, "guide.next.u", "guide.next.v", "guide.next.Z");
    frame.motions[1] = guides.take(motion_of, "guide.previous.u", "guide.previous.v", "guide.previous.Z");
    widen_foreground_motion(frame);
    constexpr float most = std::numeric_limits<float>::max();
    Grid<float> variance = guides.take([](float value) { return within(value, 0, most); }, guide_variance_channel);

    const std::vector<float>&red = channel_of(image, "R"), &green = channel_of(image, "G"),
          &blue = channel_of(image, "B"), &alphas = channel_of(image, alpha_name(image));
    const std::optional<Rgb> background = background_of(image, display);
    const auto alpha_at = [&](std::size_t i) { return Rgb::all(within(alphas[i], 0, 1)); };
    const auto light_at = [&](std::size_t i) {
        const Rgb light{within(red[i], 0, most), within(green[i], 0, most), within(blue[i], 0, most)};
        return background ? lift_off(light, alpha_at(i).x, *background) : light;
    };
    FrameFilter::Picture picture{image.width, image.height, {}, albedo.values, normal.values};
    const ToneScale scale = scale_for(display);
    {
        const Grid<Rgb> light = filtered(light_at, picture, filter);
        frame.tones = decltype(frame.tones)::of(image.width, image.height, [&](std::size_t i) {
            const Rgb noisy = light_at(i), &clean = light.values[i],
                      tone{scale.tone_of(clean.x), scale.tone_of(clean.y), scale.tone_of(clean.z)};
            // The batches know what the filter kept of the noise, and what it removed tells of noise that they missed.
            const float mean = luminance(clean), deviation = sqrt(variance.values[i]);
            const Rgb removed = Rgb{scale.tone_of(noisy.x), scale.tone_of(noisy.y), scale.tone_of(noisy.z)} - tone;
            variance.values[i] = square((scale.tone_of(mean + deviation) - scale.tone_of(mean - deviation)) / 2) +
                                 removed_noise_weight * dot(removed, removed) / 3;
            return std::array<Imath::half, 4>{tone.x, tone.y, tone.z, 0.0F};
        });
    }
    picture.is_matte = true;
    const Grid<Rgb> alpha = filtered(alpha_at, picture, filter);
    for (std::size_t i = 0; i < alpha.values.size(); ++i) {
        frame.tones.values[i][3] = within(alpha.values[i].y, 0, 1);
        variance.values[i] += removed_noise_weight * square(alpha.values[i].y - alpha_at(i).x) / 3;
    }
    variance = mean_around(std::move(variance), noise_radius);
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

void replace_color(Image& image, const Display& display, const Grid<Float4>& tones) {
    const ToneScale scale = scale_for(display);
    const Rgb background = background_of(image, display).value_or(Rgb{});
    std::vector<float>& alphas = channel_of(image, alpha_name(image)) =
        Grid<float>::of(tones.width, tones.height, [&](std::size_t i) {
            return within(tones.values[i][3], 0, 1);
        }).values;
    for (int c = 0; c < 3; ++c) {
        channel_of(image, light_channels[c]) =
            Grid<float>::of(tones.width, tones.height, [&](std::size_t i) {
                return min(scale.light_of(tones.values[i][c]), std::numeric_limits<float>::max()) +
                       background[c] * (1 - alphas[i]);
            }).values;
    }
}

}  // namespace smear
