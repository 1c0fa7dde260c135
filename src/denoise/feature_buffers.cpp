#include "denoise/feature_buffers.hpp"

#include <fmt/core.h>

#include "scene/passes.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// A file has all the optional channels of the `guides` pass or none, and this is the first.
constexpr std::string_view first_glow_channel = "guide.glow.R";

[[noreturn]] void refuse_for_lack_of(std::string_view channel) {
    throw InputError(fmt::format("it has no channel {}; render it with --passes guides", channel));
}

/// Converts an image's feature channels one buffer at a time, so that a large frame never holds all in both forms.
class FeatureReader {
public:
    FeatureReader(Image& image, bool keeps) : image_(image), keeps_(keeps) {}

    /// `convert` is given the values of the named channels at one pixel.
    template <class Convert, class... Names>
    auto take(const Convert& convert, Names... names) {
        const auto read = [&](const auto&... values) {
            return Grid<decltype(convert(values[0]...))>::of(image_.width, image_.height,
                                                             [&](std::size_t i) { return convert(values[i]...); });
        };
        auto grid = read(channel_of(image_, names)...);
        drop(names...);
        return grid;
    }

    template <class... Names>
    void drop(Names... names) {
        std::erase_if(image_.channels,
                      [&](const Channel& channel) { return !keeps_ && ((channel.name == names) || ...); });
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

}  // namespace

std::vector<float>& channel_of(Image& image, std::string_view name) {
    const auto channel = std::ranges::find(image.channels, name, &Channel::name);
    if (channel == image.channels.end()) refuse_for_lack_of(name);
    return channel->values;
}

void require_guides(const Image& image) {
    std::vector<std::string_view> names = pass_table[guides_row].channel_names();
    if (image.find(first_glow_channel) == nullptr) std::erase_if(names, is_optional_guide);
    names.insert(names.end(), {"R", "G", "B", "A"});
    for (const std::string_view name : names) {
        if (image.find(name) == nullptr) refuse_for_lack_of(name);
    }
}

FeatureBuffers read_features(Image& image, bool keeps) {
    FeatureReader reader(image, keeps);
    const auto limited = [](float low) { return [low](auto... values) { return Half3{within(values, low, 1)...}; }; };
    const auto amount = [](float value) { return within(value); };
    const bool has_glow = image.find(first_glow_channel) != nullptr;
    FeatureBuffers features;
    features.is_variance_measured =
        has_glow && std::ranges::all_of(guide_batch_channels, [&](std::string_view name) {
            return std::ranges::any_of(channel_of(image, name), [](float sum) { return sum > 0; });
        });
    reader.drop(guide_batch_channels[0], guide_batch_channels[1]);
    features.depths = reader.take(log_depth, "guide.Z");
    features.albedo = reader.take(limited(0), "guide.albedo.R", "guide.albedo.G", "guide.albedo.B");
    features.normal = reader.take(limited(-1), "guide.normal.X", "guide.normal.Y", "guide.normal.Z");
    features.motions[0] = reader.take(motion_of, "guide.next.u", "guide.next.v", "guide.next.Z");
    features.motions[1] = reader.take(motion_of, "guide.previous.u", "guide.previous.v", "guide.previous.Z");
    features.variance = reader.take(amount, guide_variance_channel);
    if (has_glow) {
        features.glow = reader.take([](auto... values) { return Rgb{within(values)...}; }, first_glow_channel,
                                    "guide.glow.G", "guide.glow.B");
        features.peak = reader.take(amount, guide_peak_channel);
        features.glint = reader.take(amount, guide_glint_channel);
    } else {
        features.glow = {image.width, image.height};
        features.glint = {image.width, image.height};
        // Where one sample dominates a pixel, the standard deviation equals its contribution.
        features.peak = Grid<float>::of(image.width, image.height,
                                        [&](std::size_t i) { return sqrt(features.variance.values[i]); });
    }
    features.lit = Grid<std::uint8_t>::of(image.width, image.height, [&](std::size_t i) -> std::uint8_t {
        return features.peak.values[i] > 0 || features.glint.values[i] > 0 ||
               (max_of(features.glow.values[i]) == 0 && rgb_of(features.normal.values[i]) != Rgb{});
    });
    return features;
}

}  // namespace smear
