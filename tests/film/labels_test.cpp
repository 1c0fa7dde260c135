#include "inspect/scene_stats.hpp"
#include "support/pictures.hpp"
#include "support/random_motion.hpp"

namespace smear {
namespace {

constexpr int label_size = 40;
const std::string every_label = R"("passes": ["depth", "motion", "motion_back", "occlusion", "id", "position"])";

Image render_frame(const Scene& scene, int frame) { return Renderer(scene, 0).render({scene.settings, frame}).image; }

Vec3d position_at(const Image& image, int x, int y) {
    return {pixel_of(image, x, y, "P.X"), pixel_of(image, x, y, "P.Y"), pixel_of(image, x, y, "P.Z")};
}

/// Tumbling shapes and a running fox over a floor, through a moving lens with a rolling shutter.
Scene busy_scene(std::uint64_t seed, std::string_view lens) {
    Random random(seed);
    std::string shapes;
    for (int i = 0; i < 6; ++i) {
        const Vec3d place = random.point(1) + Vec3d{0, 1, -1};
        shapes += fmt::format(R"(, {{"type": "{}", "transform": {{"scale": 0.35, "keyframes": [
            {{"time": 0, "translate": {}}}, {{"time": 1, "translate": {}, "rotate": {}}}]}}}})",
                              i % 2 == 0 ? "box" : "sphere", json_of(place), json_of(place + random.point(2)),
                              json_of(random.point(120)));
    }
    return load_scene_text(
               fmt::format(R"({{"camera": {{{}, "look_at": [0, 0.6, 0], "aperture_radius": 0.1, "focus_distance": 2,
        "keyframes": [{{"time": 0, "look_from": [1, 1.5, 3]}}, {{"time": 1, "look_from": [3, 1, 2]}}]}},
        "animation": {{"end": 1, "shutter_position": "center", "rolling_shutter": 0.01}}, {}, "graph": [
        {{{}, "name": "floor", "transform": {{"rotate": [-90, 0, 0], "scale": 3}}}},
        {{"type": "gltf", "file": "{}/assets/character.glb"}}{}]}})",
                           lens, render_block(label_size, 1, every_label + R"(, "labels": "sharp")"), unit_card,
                           SMEAR_SOURCE_DIR, shapes))
        .whole;
}

TEST(SharpLabels, DepthAndTheCameraMatricesGiveBackPositionWhereverThereIsAnId) {
    for (const bool orthographic : {false, true}) {
        const Scene scene = busy_scene(1, orthographic ? R"("ortho_height": 3)" : R"("vfov": 50)");
        const Image image = render_frame(scene, 6);
        const Camera camera = describe_camera(scene.rig->camera(0.25), label_size, label_size);
        EXPECT_GT(mean_of(image, "id"), 1);
        for (int y = 0; y < label_size; ++y) {
            for (int x = 0; x < label_size; ++x) {
                const double depth = pixel_of(image, x, y, "Z");
                ASSERT_EQ(pixel_of(image, x, y, "id") > 0, depth < 1e9);
                if (depth > 1e9) continue;
                const auto& k = camera.intrinsics;
                const double spread = orthographic ? 1 : depth;
                const Vec3d seen{(x - k[0][2]) / k[0][0] * spread, (y - k[1][2]) / k[1][1] * spread, depth};
                for (int axis = 0; axis < 3; ++axis) {
                    const auto& row = camera.camera_from_world[axis];
                    ASSERT_NEAR(dot({row[0], row[1], row[2]}, position_at(image, x, y)) + row[3], seen[axis], 1e-4);
                }
            }
        }
    }
}

/// The most that `motion_back` differs between a pixel and its neighbours on the same object.
double change_around(const Image& image, int x, int y) {
    double most = 0;
    for (int i = max(x - 1, 0); i <= min(x + 1, image.width - 1); ++i) {
        for (int j = max(y - 1, 0); j <= min(y + 1, image.height - 1); ++j) {
            const auto change = [&](const char* name) {
                return pixel_of(image, i, j, name) - pixel_of(image, x, y, name);
            };
            if (change("id") == 0)
                most = max<double>(most, std::hypot(change("motion_back.u"), change("motion_back.v")));
        }
    }
    return most;
}

// The next frame is rendered nine times finer, so that reading it between pixels costs little.
TEST(SharpLabels, ForwardThenBackwardReturnsWhereverNothingIsOccluded) {
    constexpr int finer = 9, fine_size = finer * label_size;
    for (std::uint64_t seed = 2; seed < 4; ++seed) {
        Scene scene = busy_scene(seed, R"("vfov": 50)");
        const Image now = render_frame(scene, 6);
        scene.settings.width = scene.settings.height = fine_size;
        scene.settings.max_depth = 0;
        const Image next = render_frame(scene, 7);
        EXPECT_EQ(now.metadata.at("smear/ids"), next.metadata.at("smear/ids"));
        int occluded = 0, wrongly_occluded = 0;
        for (int y = 0; y < label_size; ++y) {
            for (int x = 0; x < label_size; ++x) {
                const double u = pixel_of(now, x, y, "motion.u"), v = pixel_of(now, x, y, "motion.v"),
                             across = (x + 0.5 + u) * finer - 0.5, down = (y + 0.5 - v) * finer - 0.5;
                // At an outline, only some of the four pixels around the point show its surface.
                int returning = 0;
                bool is_on_steep_limb = false;
                for (int corner = 0; corner < 4; ++corner) {
                    const int i = std::clamp(static_cast<int>(across) + corner % 2, 0, fine_size - 1),
                              j = std::clamp(static_cast<int>(down) + corner / 2, 0, fine_size - 1);
                    if (pixel_of(next, i, j, "id") != pixel_of(now, x, y, "id")) continue;
                    const double gap = std::hypot(u + pixel_of(next, i, j, "motion_back.u") / finer,
                                                  v + pixel_of(next, i, j, "motion_back.v") / finer);
                    returning += gap < 0.05 ? 1 : 0;
                    // At the limb of a ball that turns, motion changes by more than that from one fine pixel to the
                    // next.
                    is_on_steep_limb |= gap < 0.1 && gap < 3 * change_around(next, i, j) / finer;
                }
                const bool is_inside = min(across, down) > 0 && max(across, down) < fine_size - 1;
                if (pixel_of(now, x, y, "occlusion") == 0) {
                    EXPECT_TRUE(returning > 0 || is_on_steep_limb) << seed << ' ' << x << ' ' << y;
                } else if (is_inside) {
                    ++occluded;
                    wrongly_occluded += returning == 4 ? 1 : 0;
                }
            }
        }
        EXPECT_GT(occluded, 15);
        EXPECT_LE(wrongly_occluded, 1);
    }
}

/// A card that fills the left half of the picture, and has these members too. A wall stands behind it.
Scene card_scene(std::string_view card, std::string_view animation, std::string_view labels) {
    return load_scene_text(fmt::format(
                               R"({{"camera": {{"look_from": [0, 0, 1], "look_at": [0, 0, 0], "ortho_height": 2}}, {},
        "animation": {{"end": 4, "fps": 1{}}}, "materials": {{"veil": {{"opacity": 0.4}}}}, "graph": [
        {{{}, "name": "wall", "transform": {{"translate": [0, 0, -1], "scale": 9}}}},
        {{"name": "card", {}, "children": [{{{}, "transform": {{"translate": [-9, 0, 0], "scale": 9}}}}]}},
        {{{}, "material": "veil", "transform": {{"translate": [0, 0, 0.5]}}, "present": {}}}]}})",
                               render_block(20, 1, fmt::format(R"({}, "labels": "{}")", every_label, labels)),
                               animation, unit_card, card, unit_card, unit_card, labels == "sharp"))
        .whole;
}

TEST(Labels, OcclusionIsWhatACardWillCoverOrTakeAway) {
    for (const char* labels : {"sharp", "blurred"}) {
        const auto occlusion = [&](std::string_view card) {
            const Image image = render_frame(card_scene(card, R"(, "shutter_angle": 0)", labels), 1);
            EXPECT_EQ(image.metadata.at("smear/ids").substr(0, 10), R"({"card": 2)");
            EXPECT_EQ(pixel_of(image, 15, 3, "id"), 1);
            return mean_of(image, "occlusion");
        };
        const auto going = [](double x, std::string_view curve) {
            return fmt::format(
                R"("transform": {{"keyframes": [{{"time": 1, "curve": "{}"}}, {{"time": 2, "translate": [{}, 0, 0]}}]}})",
                curve, x);
        };
        EXPECT_EQ(occlusion(R"("visible": true)"), 0);
        EXPECT_EQ(occlusion(going(0.3, "linear")), 0.15);
        EXPECT_EQ(occlusion(going(-0.2, "linear")), 0.1);
        EXPECT_EQ(occlusion(going(-0.2, "hold")), 0.5);
        EXPECT_EQ(occlusion(R"("present": {"keyframes": [{"time": 0, "value": true}, {"time": 2, "value": false}]})"),
                  0.5);
    }
}

TEST(Labels, BackwardMotionIsZeroOnlyJustAfterAJump) {
    const Scene scene = card_scene(R"("transform": {"keyframes": [{"time": 0, "curve": "hold"},
        {"time": 1, "translate": [0, 1, 0]}, {"time": 4, "translate": [0, 1.3, 0]}]})",
                                   "", "sharp");
    EXPECT_EQ(pixel_of(render_frame(scene, 1), 3, 3, "motion_back.v"), 0);
    EXPECT_NEAR(pixel_of(render_frame(scene, 2), 3, 3, "motion_back.v"), -1, 1e-4);
}

// A point that rises at 2 pixels a frame meets the rows, which are read downward at 40, that much sooner.
TEST(Labels, UnderARollingShutterMotionEndsWhereTheNextFrameShowsThePoint) {
    const Image image =
        render_frame(card_scene(R"("transform": {"keyframes": [{"time": 0}, {"time": 5, "translate": [0, 1, 0]}]})",
                                R"(, "shutter_angle": 0, "rolling_shutter": 0.5)", "blurred"),
                     1);
    EXPECT_NEAR(pixel_of(image, 3, 10, "motion.v"), 2 / (1 + 2 / 40.0), 1e-3);
    EXPECT_NEAR(pixel_of(image, 3, 10, "motion_back.v"), -2 / (1 + 2 / 40.0), 1e-3);
}

TEST(SharpPass, IsTheFrameWithItsShutterClosedWhateverTheSteps) {
    for (const double threshold : {0.0, 0.05}) {
        Scene scene = load_scene(SMEAR_SOURCE_DIR "/scenes/propeller.json").whole;
        scene.settings.width = scene.settings.height = 16;
        scene.settings.max_samples = 48;
        scene.settings.noise_threshold = threshold;
        scene.settings.passes.add(row_of_pass("sharp"));
        Renderer renderer(scene, 0);
        renderer.start({scene.settings, 9});
        while (renderer.step(5)) continue;
        const Image blurred = renderer.snapshot().image;
        scene.timeline.shutter_angle = 0;
        EXPECT_EQ(values_of(blurred, "sharp.G"), values_of(render_frame(scene, 9), "G"));
        EXPECT_NE(values_of(blurred, "sharp.G"), values_of(blurred, "G"));
    }
}

}  // namespace
}  // namespace smear
