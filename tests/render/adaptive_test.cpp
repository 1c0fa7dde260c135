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
    // The lamp's rim covers a twentieth of one pixel in a block of plain sky, where 16 samples often miss it. Seeds 14
    // and 18 are such cases.
    std::vector<double> errors;
    double even_squares = 0;
    for (scene.settings.seed = 1; scene.settings.seed <= 20; ++scene.settings.seed) {
        SCOPED_TRACE(scene.settings.seed);
        scene.settings.noise_threshold = 0.03;
        scene.settings.max_samples = 4096;
        const Image adaptive = render_scene(scene);
        for (const float samples : values_of(adaptive, "samples"))
            ASSERT_TRUE(std::has_single_bit(static_cast<unsigned>(samples)));
        EXPECT_LT(error_of(adaptive), scene.settings.noise_threshold);
        EXPECT_NEAR(mean_of(adaptive) / mean_of(reference), 1, 0.005);
        scene.settings.noise_threshold = 0;
        scene.settings.max_samples = static_cast<int>(mean_of(adaptive, "samples"));
        errors.push_back(error_of(adaptive));
        even_squares += square(error_of(render_scene(scene)));
    }
    // Every seed must beat the expected error of even samples. The shares have a mean of 0.43 and a standard deviation
    // of 0.054, so the bound is five of those away.
    const double even_error = sqrt(even_squares / static_cast<double>(errors.size()));
    for (const double error : errors) EXPECT_LT(error / even_error, 0.7);
}

TEST(Adaptive, LeavesMoreNoiseOnAPlainWallThanOnAPatternIfADenoiserFollows) {
    const auto share_taken = [](std::string_view albedo) {
        const auto samples = [&](std::string_view more) {
            return mean_of(
                render_text(fmt::format(
                    R"({{{0}}}, {1}, "environment": {{"color": 1}}, "materials": {{"wall": {{"albedo": {2}}}, "veil": {{"albedo": 0, "opacity": 0.7}}}},
                "graph": [{{{3}, "material": "wall"}}, {{{3}, "material": "veil", "transform": {{"scale": 9, "translate": [0, 0, 2]}}}}]}})",
                    flat_camera,
                    render_block(16, 4096, fmt::format(R"("noise_threshold": 0.01, "passes": ["samples"{}])", more)),
                    albedo, unit_card)),
                "samples");
        };
        return samples(R"(, "guides")") / samples("");
    };
    EXPECT_LT(share_taken("0.5"), 0.75);
    EXPECT_EQ(share_taken(R"({"node": "checker", "scale": 8})"), 1);
}

TEST(Adaptive, FindsTheSliverOfAnEdgeThatReachesIntoABlockEvenInACrop) {
    // The card covers the upper 8 rows, and a fiftieth of the next.
    Scene scene =
        load_scene_text(fmt::format(R"({{{}}}, {}, "materials": {{"glow": {{"albedo": 0, "emission": 50}}}},
        "graph": [{{{}, "material": "glow", "transform": {{"scale": [2, 1, 1], "translate": [0, 0.9975, 0]}}}}]}})",
                                    flat_camera, render_block(16, 1024, R"("noise_threshold": 0.02)"), unit_card))
            .whole;
    for (scene.settings.seed = 0; scene.settings.seed < 16; ++scene.settings.seed) {
        const Image whole = render_scene(scene);
        const Image part = Renderer(scene, 0).render({scene.settings, 0, PixelRect{8, 8, 4, 1}}).image;
        // Evenly spaced samples count the share to within one or two of 1,024.
        for (int x = 0; x < 16; ++x) ASSERT_NEAR(pixel_of(whole, x, 8), 1, 0.1) << scene.settings.seed;
        for (int x = 0; x < 4; ++x) ASSERT_EQ(pixel_of(part, x, 0), pixel_of(whole, 8 + x, 8));
    }
}

}  // namespace
}  // namespace smear
