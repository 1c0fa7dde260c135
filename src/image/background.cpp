#include "image/background.hpp"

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

Rgb lift_off(const Rgb& color, float foreground_alpha, const Rgb& background) {
    // Subtracting the background leaves a rounding error, which is zeroed so that exposure cannot amplify it.
    constexpr float rounding = 4 * std::numeric_limits<float>::epsilon();
    const Rgb behind = background * (1 - foreground_alpha), rest = color - behind;
    const auto kept = [&](int c) { return rest[c] > rounding * behind[c] ? rest[c] : 0; };
    return {kept(0), kept(1), kept(2)};
}

}  // namespace smear
