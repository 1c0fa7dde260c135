#include "regression/noisy_render.hpp"

#include <fmt/core.h>

#include "base/fingerprint.hpp"
#include "image/significance.hpp"

namespace smear {

Image render_with_noise(Renderer& renderer, RenderSettings settings, int frame, std::uint64_t stream) {
    const std::uint64_t seed = settings.seed;
    settings.max_samples = (settings.max_samples + noise_batches - 1) / noise_batches;
    settings.noise_threshold = 0;
    settings.passes = {};
    settings.deep = false;

    // Welford's running mean and sum of squared deviations, for each value of each channel.
    Image image;
    std::vector<std::pair<double, double>> moments;
    for (int batch = 0; batch < noise_batches; ++batch) {
        Fingerprint batch_seed;
        batch_seed.add(fmt::format("{} {} {}", seed, stream, batch));
        settings.seed = batch_seed.value();
        image = renderer.render({settings, frame}).image;
        moments.resize(image.pixel_count() * image.channels.size());
        auto moment = moments.begin();
        for (const Channel& channel : image.channels) {
            for (const float value : channel.values) {
                auto& [mean, deviations] = *moment++;
                const double step = value - mean;
                mean += step / (batch + 1);
                deviations += step * (value - mean);
            }
        }
    }

    auto moment = moments.begin();
    for (std::size_t c = 0, colors = image.channels.size(); c < colors; ++c) {
        Channel variance{std::string(variance_prefix) + image.channels[c].name};
        for (float& value : image.channels[c].values) {
            const auto [mean, deviations] = *moment++;
            value = static_cast<float>(mean);
            variance.values.push_back(
                static_cast<float>(min(deviations / (noise_batches * (noise_batches - 1)), 1e37)));
        }
        image.channels.push_back(std::move(variance));
    }
    image.metadata["smear/samples"] = std::to_string(settings.max_samples * noise_batches);
    image.metadata["smear/seed"] = std::to_string(seed);
    image.metadata.erase("smear/sample_ranges");
    return image;
}

}  // namespace smear
