#include "render/plain_background.hpp"

#include "image/background.hpp"
#include "image/significance.hpp"
#include "integrator/path_tracer.hpp"

namespace smear {
namespace {

/// Corrects the variance pass to what it would be if the samples that missed had been `color` and not black.
void count_in_variance(Image& image, const Rgb& color, const Film& film, const PixelRect& part) {
    for (int c = 0; c < 3; ++c) {
        const Channel& means = image.channels[c];
        const auto variance =
            std::ranges::find(image.channels, std::string(variance_prefix) + means.name, &Channel::name);
        if (variance == image.channels.end()) return;
        std::size_t i = 0;
        for (int y = part.y; y < part.y + part.height; ++y) {
            for (int x = part.x; x < part.x + part.width; ++x, ++i) {
                const double count = film.count_at(x, y), alpha = image.channels[3].values[i];
                if (count < 2) continue;
                const double added = (1 - alpha) * color[c] * (alpha * color[c] - 2.0 * means.values[i]);
                variance->values[i] = static_cast<float>(max(variance->values[i] + added / (count - 1), 0.0));
            }
        }
    }
}

/// Appends an opaque sample of `color`, at the depth of a miss, to each deep pixel that is not opaque.
DeepImage backed(const DeepImage& deep, const Rgb& color) {
    const float far = Label().z();
    DeepImage result{deep.width, deep.height, {0}};
    for (std::size_t i = 0; i + 1 < deep.first_sample.size(); ++i) {
        const std::span own(deep.samples.data() + deep.first_sample[i], deep.samples.data() + deep.first_sample[i + 1]);
        result.samples.insert(result.samples.end(), own.begin(), own.end());
        if (own.empty() || own.back().alpha < 1) result.samples.push_back({color, 1, far, far});
        result.first_sample.push_back(result.samples.size());
    }
    return result;
}

}  // namespace

PlainBackground::PlainBackground(RenderSettings& settings) {
    if (!settings.display.background || settings.transparent_background) return;
    color_ = rgb_of(*settings.display.background);
    settings.transparent_background = true;
}

void PlainBackground::put_behind(RenderedFrame& frame, const Film& film, const PixelRect& part) const {
    if (!color_) return;
    count_in_variance(frame.image, *color_, film, part);
    add_background_to_layers(frame.image, {environment_layer, other_light_layer}, *color_,
                             frame.image.channels[3].values);
    lay_over(frame.image, *color_);
    if (frame.deep) frame.deep = backed(*frame.deep, *color_);
}

}  // namespace smear
