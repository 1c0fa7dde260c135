#include <bit>

#include "support/pictures.hpp"

namespace smear {
namespace {

TEST(Adaptive, MeetsItsThresholdWithLessErrorThanAsManyEvenSamples) {
    Scene scene = load_scene_text(scene_with(render_block(32, 4096, R"("passes": ["samples"])") +
                                             R"(, "environment": {"color": 0.3},
        "materials": {"glow": {"emission": 6}}, "graph": [{"type": "sphere", "radius": 2}, {"type": "sphere", "center": [1.5, 2, 1.5], "radius": 0.6, "material": "glow"}])"))
                      .whole;
    const Image reference = render_scene(scene);
    const auto error_of = [&](const Image& image) {
        double sum = 0;
        for (std::size_t i = 0; i < image.pixel_count(); ++i)
            sum += square(values_of(image)[i] - values_of(reference)[i]) / (square(values_of(reference)[i]) + 0.01);
        return sqrt(sum / static_cast<double>(image.pixel_count()));
    };
    // Now and then a block's first samples all miss a sliver of the lamp, so the gain is that of the median seed.
    std::vector<double> shares;
    for (scene.settings.seed = 1; scene.settings.seed <= 7; ++scene.settings.seed) {
        scene.settings.noise_threshold = 0.03;
        scene.settings.max_samples = 4096;
        const Image adaptive = render_scene(scene);
        for (const float samples : values_of(adaptive, "samples"))
            ASSERT_TRUE(std::has_single_bit(static_cast<unsigned>(samples)));
        EXPECT_LT(error_of(adaptive), scene.settings.noise_threshold);
        EXPECT_NEAR(mean_of(adaptive) / mean_of(reference), 1, 0.005);
        scene.settings.noise_threshold = 0;
        scene.settings.max_samples = static_cast<int>(mean_of(adaptive, "samples"));
        shares.push_back(error_of(adaptive) / error_of(render_scene(scene)));
    }
    std::ranges::sort(shares);
    EXPECT_LT(shares[shares.size() / 2], 0.7);
}

}  // namespace
}  // namespace smear
