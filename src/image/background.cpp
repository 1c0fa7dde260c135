#include "image/background.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace smear {

void lay_over(Image& image, const Rgb& background) {
    std::vector<float> alphas = std::exchange(image.channels[3].values, std::vector<float>(image.pixel_count(), 1));
    for (int c = 0; c < 3; ++c) {
        for (std::size_t i = 0; i < alphas.size(); ++i) image.channels[c].values[i] += background[c] * (1 - alphas[i]);
    }
    image.channels.push_back({std::string(foreground_channel), std::move(alphas)});
}

void add_background_to_layers(Image& image, std::initializer_list<std::string_view> layers, const Rgb& background,
                              const std::vector<float>& alphas) {
    for (const std::string_view layer : layers) {
        for (int c = 0; c < 3; ++c) {
            const auto channel = std::ranges::find(image.channels, std::string(layer) + '.' + "RGB"[c], &Channel::name);
            for (std::size_t i = 0; channel != image.channels.end() && i < alphas.size(); ++i)
                channel->values[i] = max(channel->values[i] + background[c] * (1 - alphas[i]), 0.0F);
        }
    }
}

Rgb lift_off(const Rgb& color, float foreground_alpha, const Rgb& background) {
    // Subtracting the background leaves a rounding error, which is zeroed so that exposure cannot amplify it.
    constexpr float rounding = 4 * std::numeric_limits<float>::epsilon();
    const Rgb behind = background * (1 - foreground_alpha), rest = color - behind;
    const auto kept = [&](int c) { return rest[c] > rounding * behind[c] ? rest[c] : 0; };
    return {kept(0), kept(1), kept(2)};
}

}  // namespace smear
