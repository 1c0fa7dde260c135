#include <bit>
#include <set>

#include "film/cryptomatte.hpp"
#include "image/image_file.hpp"
#include "image/png.hpp"
#include "support/messages.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

/// Glowing cards, on a transparent background, for one frame of a second.
LoadedScene cards(const std::string& nodes, const std::string& settings, const std::string& camera = "",
                  double shutter_angle = 0) {
    return load_scene_text(fmt::format(
        R"({{{}{}}}, {}, "animation": {{"end": 1, "fps": 1, "shutter_angle": {}}}, "materials": {{"glow": {{"albedo": 0, "emission": 1}}}}, "graph": [{}]}})",
        flat_camera, camera, render_block(20, 64, R"("transparent_background": true, )" + settings), shutter_angle,
        nodes));
}

std::string card_node(std::string_view name, std::string_view transform) {
    return fmt::format(R"({{"name": "{}", {}, "material": "glow", "transform": {{{}}}}})", name, unit_card, transform);
}

const std::string sliding = R"("scale": 0.3, "keyframes": [{"time": 0}, {"time": 1, "translate": [0.3, 0.2, 0]}])";

Scene busy_scene() {
    Scene scene = load_scene(SMEAR_SOURCE_DIR "/scenes/courtyard.json").whole;
    scene.settings.width = 37;
    scene.settings.height = 22;
    scene.settings.max_samples = 21;
    scene.settings.passes = Passes::all();
    return scene;
}

TEST(Pixels, AreTheSameForAnyThreadsTilesAndCrop) {
    for (const double threshold : {0.0, 0.08}) {
        Scene scene = busy_scene();
        scene.settings.noise_threshold = threshold;
        scene.settings.min_samples = scene.settings.adaptive_step = 5;
        const Image whole = render_scene(scene);
        for (const auto& [threads, tile] : {std::pair{1, 1}, {1, 64}, {2, 3}}) {
            std::tie(scene.settings.threads, scene.settings.tile_size) = std::pair{threads, tile};
            EXPECT_TRUE(same_pixels(render_scene(scene), whole)) << threads << " " << tile;
        }
        const Image part = Renderer(scene, 0).render({scene.settings, 0, PixelRect{13, 6, 9, 7}}).image;
        for (int i = 0; i < 63; ++i) ASSERT_EQ(pixel_of(part, i % 9, i / 9), pixel_of(whole, 13 + i % 9, 6 + i / 9));
    }
}

TEST(Pixels, UnderATimeLimitAreThoseOfTheSamplesTaken) {
    Scene scene = busy_scene();
    scene.settings.max_samples = 1 << 24;
    const RenderedFrame limited = Renderer(scene, 0).render({.settings = scene.settings, .time_limit = 0.05});
    ASSERT_LT(limited.stats.samples_per_pixel, 1 << 20);
    const SampleRange taken{0, limited.stats.samples_per_pixel - 1};
    EXPECT_TRUE(same_pixels(limited.image, Renderer(scene, 0).render({scene.settings, 0, {}, taken}).image));
}

TEST(Noise, ChangesWithTheSeedAndTheFrameUnlessLocked) {
    Scene scene =
        load_scene_text(
            scene_with(
                render_block(8, 4) +
                R"(, "animation": {"end": 1}, "environment": {"color": 1}, "graph": [{"type": "sphere", "radius": 3}])"))
            .whole;
    Renderer renderer(scene, 0);
    const auto frame = [&](int number) { return renderer.render({scene.settings, number}).image; };
    EXPECT_FALSE(same_pixels(frame(0), frame(1)));
    scene.settings.lock_noise = true;
    const Image locked = frame(0);
    EXPECT_TRUE(same_pixels(locked, frame(1)));
    scene.settings.seed = std::uint64_t{1} << 40;
    EXPECT_FALSE(same_pixels(locked, frame(0)));
}

TEST(Film, HalfCoveredIsHalfInExrAndWhiteInPng) {
    const Image image = render_scene(cards(card_node("a", R"("translate": [1.05, 0, 0])"), R"("seed": 1)").whole);
    EXPECT_EQ(pixel_of(image, 10, 5), 0.5);
    EXPECT_EQ(pixel_of(image, 10, 5, "A"), 0.5);
    const auto codes = std::get<std::vector<std::uint8_t>>(decode_bitmap(encode_png(image), "png").texels);
    EXPECT_EQ(codes[40], 255);
    EXPECT_EQ(codes[43], 128);
}

TEST(Film, BlackmanHarrisReachesOnePixelAndAHalf) {
    Scene scene = cards(card_node("a", R"("translate": [2, 0, 0], "scale": 2)"), R"("seed": 1)").whole;
    scene.settings.filter = PixelFilter::blackman_harris;
    const Image image = render_scene(scene);
    EXPECT_EQ(pixel_of(image, 8, 5), 0);
    // The window's integral over its first third.
    EXPECT_NEAR(pixel_of(image, 9, 5), 0.1186, 1.0 / 64);
    EXPECT_EQ(pixel_of(image, 11, 5), 1);
}

TEST(Passes, DepthIsNeverAveraged) {
    const Image image = render_scene(cards(card_node("near", R"("scale": 0.33, "rotate": [0, 0, 20])") + ", " +
                                               card_node("far", R"("translate": [0, 0, -2], "scale": 2.5)"),
                                           R"("passes": ["depth", "normal", "albedo"])")
                                         .whole);
    const std::vector<float>& depths = values_of(image, "Z");
    EXPECT_EQ(std::set(depths.begin(), depths.end()), std::set({1.0F, 3.0F, 1e10F}));
    EXPECT_NEAR(pixel_of(image, 10, 10, "normal.Z"), 1, 1e-6);
    EXPECT_EQ(pixel_of(image, 10, 10, "albedo.R"), 0);
}

TEST(Passes, MotionIsPixelsRightAndUpAndAPanMovesTheSky) {
    const Image image = render_scene(cards(card_node("a", sliding), R"("passes": ["motion"])").whole);
    EXPECT_NEAR(pixel_of(image, 10, 10, "motion.u"), 3, 1e-4);
    EXPECT_NEAR(pixel_of(image, 10, 10, "motion.v"), 2, 1e-4);
    EXPECT_EQ(pixel_of(image, 1, 1, "motion.u"), 0);
    const Image pan = render_scene(
        cards("", R"("passes": ["motion"])", R"(, "keyframes": [{"time": 0}, {"time": 1, "look_at": [0.1, 0, 0]}])")
            .whole);
    EXPECT_NEAR(pixel_of(pan, 10, 10, "motion.u"), -1, 0.02);
}

TEST(Passes, CryptomatteCoverageIsAlphaAndIdsAreTheSpecifications) {
    EXPECT_EQ(murmur_hash(""), 0U);
    EXPECT_EQ(murmur_hash("hello"), 0x248BFA47U);
    EXPECT_EQ(murmur_hash("The quick brown fox jumps over the lazy dog"), 0x2E4FF723U);
    const Image image = render_scene(cards(card_node("hello", sliding), R"("passes": ["cryptomatte"])", "", 360).whole);
    EXPECT_EQ(values_of(image, "CryptoObject00.G"), values_of(image, "A"));
    EXPECT_EQ(std::bit_cast<std::uint32_t>(pixel_of(image, 10, 10, "CryptoObject00.R")), 0x248BFA47U);
    EXPECT_EQ(image.metadata.at("cryptomatte/3ae39a5/manifest"), R"({"hello":"248bfa47"})");
}

TEST(Passes, VarianceIsThatOfTheMean) {
    const Image image = render_scene(
        cards(card_node("a", R"("translate": [1.05, 0, 0])"), R"("passes": ["variance", "samples"])").whole);
    EXPECT_NEAR(pixel_of(image, 10, 5, "variance.R"), 0.25 / 63, 1e-7);
    EXPECT_EQ(pixel_of(image, 15, 5, "variance.R"), 0);
    EXPECT_EQ(pixel_of(image, 15, 5, "samples"), 64);
}

TEST(Deep, FlattensToTheImageFromFewTidySlabs) {
    Scene scene = busy_scene();
    scene.settings.deep = true;
    scene.settings.max_samples = 128;
    const RenderedFrame frame = Renderer(scene, 0).render({scene.settings});
    for (std::size_t i = 0; i < frame.image.pixel_count(); ++i) {
        double color = 0, clear = 1, depth = 0;
        ASSERT_LE(frame.deep->first_sample[i + 1] - frame.deep->first_sample[i], 16U);
        for (std::size_t k = frame.deep->first_sample[i]; k < frame.deep->first_sample[i + 1]; ++k) {
            const DeepSample& slab = frame.deep->samples[k];
            ASSERT_GT(slab.z, depth);
            depth = slab.z_back;
            color += clear * slab.color.x;
            clear *= 1 - slab.alpha;
        }
        ASSERT_NEAR(color, values_of(frame.image)[i], 1e-5 * (1 + color));
    }
}

TEST(Degenerate, ScenesGiveFinitePixels) {
    const std::string glow = R"("material": "glow")";
    for (const std::string& nodes :
         {std::string(), std::string(R"({"type": "sphere", "radius": 0.5})"),
          R"({"type": "quad", "vertices": [[0, 0, 0], [1, 1, 0], [2, 2, 0], [0, 0, 0]], )" + glow + "}",
          card_node("a", "") + "," + card_node("b", ""), card_node("a", R"("scale": [1, 0, 1])"),
          card_node("a", R"("scale": 1e15, "rotate": [1, 2, 3])"),
          R"({"type": "sphere", "radius": 1e15, "transform": {"scale": 1e15}, )" + glow + "}",
          R"({"type": "sphere", "radius": 1e-30, )" + glow + "}"}) {
        for (const Channel& channel :
             render_scene(cards(nodes, R"("passes": ["normal", "depth", "motion", "variance"])").whole).channels) {
            EXPECT_TRUE(std::ranges::all_of(channel.values, [](float value) { return std::isfinite(value); }))
                << nodes << channel.name;
        }
    }
}

TEST(Degenerate, SizeAndPlaceDoNotChangeThePicture) {
    const auto placed = [](double scale, double shift, double floor_size = 5) {
        return render_text(fmt::format(
            R"({{"camera": {{"look_from": [0, 2, 4], "look_at": [0, 0, 0], "vfov": 40, "parent": "all", "shutter_close": 1}}, {},
            "materials": {{"lamp": {{"emission": 30}}, "glass": {{"type": "dielectric"}}}},
            "graph": [{{"name": "all", "transform": {{"scale": {}, "translate": [{s}, {s}, {s}]}}, "children": [
                {{"type": "quad", "vertices": [[-{f}, 0, {f}], [{f}, 0, {f}], [{f}, 0, -{f}], [-{f}, 0, -{f}]]}}, {{"type": "sphere", "material": "glass", "radius": 0.5, "center": [-1, 0.51, 0]}},
                {{"type": "obj", "file": "{}/assets/gear.obj", "transform": {{"translate": [0.5, 0.5, 0], "scale": 0.5, "keyframes": [{{"time": 0}}, {{"time": 1, "rotate": [0, 50, 0]}}]}}}},
                {{{}, "material": "lamp", "transform": {{"translate": [0, 3, 0], "rotate": [80, 0, 0], "scale": 0.5}}}}]}}]}})",
            render_block(16, 64, R"("max_depth": 4)"), scale, SMEAR_SOURCE_DIR, unit_card, fmt::arg("s", shift),
            fmt::arg("f", floor_size)));
    };
    const Image usual = placed(1, 0);
    for (const auto& [scale, shift] : {std::pair{1e6, 0.0}, {1e-6, 0.0}, {1.0, 1e5}})
        EXPECT_LT(misplaced_share(values_of(placed(scale, shift)), values_of(usual)), 0.005) << scale;
    EXPECT_LT(misplaced_share(values_of(placed(1, 0, 1e7)), values_of(placed(1, 0, 1e3))), 0.005);
}

}  // namespace
}  // namespace smear
