#include "support/gltf_sets.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

/// The defaults, over paths that nothing but roulette ends or alters.
double share_of_deep_render(Scene scene) {
    const double found = mean_of(render_scene(scene));
    scene.settings = {.width = scene.settings.width,
                      .height = scene.settings.height,
                      .max_samples = 128,
                      .max_depth = 100'000,
                      .seed = 1,
                      .display = scene.settings.display};
    return found / mean_of(render_scene(scene));
}

GltfFile closed_room(double albedo, bool faces_inward, const Vec3d& half = {2, 1.5, 2.5}) {
    GltfFile file;
    add_gltf_box(file, {}, half, add_gltf_material(file, Vec3d::all(albedo), 1), faces_inward);
    add_gltf_box(file, {0, 0.4 - half.y, -1}, Vec3d::all(0.4), add_gltf_material(file, {0.7, 0.1, 0.1}, 0.3));
    add_gltf_camera(file, {0, 0, half.z - 0.2}, 1);
    return file;
}

TEST(ModelLight, FillsARandomRoomAsADeepRenderDoes) {
    Random random(27);
    for (int i = 0; i < 4; ++i) {
        const Vec3d half{random.between(1.5, 3), random.between(1, 2), random.between(2, 4)};
        GltfFile file = closed_room(random.between(0.75, 0.92), i % 2 == 0, half);
        // A lamp over a shelf, which lights the room by way of its ceiling.
        const Vec3d lamp{random.between(-1, 1), half.y - random.between(0.3, 0.5), random.between(-1, 1)};
        add_gltf_light(file, R"({"type": "point", "intensity": 900})",
                       fmt::format(R"({{"translation": {}}})", json_of(lamp)));
        add_gltf_box(file, lamp - Vec3d{0, 0.2, 0}, {0.4, 0.01, 0.4},
                     add_gltf_material(file, Vec3d::all(0.8), random.between(0.3, 1)));
        EXPECT_NEAR(share_of_deep_render(stage_gltf(file, 16)), 1, 0.05) << i;
    }
}

TEST(ModelLight, PassesARandomStackOfGlassAsADeepRenderDoes) {
    Random random(28);
    for (int i = 0; i < 4; ++i) {
        GltfFile file;
        add_gltf_box(file, {}, {1, 1, 0.2}, add_gltf_material(file, Vec3d::all(0.8), 0.5));
        for (int pane = 0, count = 4 + random.below(5); pane < count; ++pane) {
            const std::string glass = fmt::format(
                R"("extensions": {{"KHR_materials_transmission": {{"transmissionFactor": 1}},
                "KHR_materials_ior": {{"ior": {}}}, "KHR_materials_volume": {{"thicknessFactor": {}}}}})",
                random.between(1.3, 1.7), random.below(4));
            add_gltf_box(file, {0, 0, 0.5 + 0.15 * pane}, {1, 1, 0.02},
                         add_gltf_material(file, Vec3d::all(1), i % 2 * random.between(0, 0.2), glass));
        }
        add_gltf_camera(file, {0, 0, 4}, 0.3);
        EXPECT_NEAR(share_of_deep_render(stage_gltf(file, 16)), 1, 0.05) << i;
    }
}

TEST(ModelLight, ReachesIntoAClosedModelWithNoLamp) {
    for (const bool faces_inward : {false, true}) {
        GltfFile file = closed_room(0.6, faces_inward);
        for (const bool has_sun : {false, true}) {
            if (has_sun) add_gltf_light(file, R"({"type": "directional"})", "{}");
            const Scene scene = stage_gltf(file, 16);
            const Image image = render_scene(scene);
            const double gain = std::exp2(scene.settings.display.exposure_stops);
            EXPECT_NEAR(gain * mean_of(image, "G"), 0.22, 0.08);
            // The red box stands out from the wall above it.
            EXPECT_GT(pixel_of(image, 8, 13) / pixel_of(image, 8, 13, "G"), 2);
            EXPECT_NEAR(pixel_of(image, 8, 6) / pixel_of(image, 8, 6, "G"), 1, 0.2);
        }
    }
}

TEST(ModelLight, KeepsItsShadowsWhereItGetsInOrTheModelGlows) {
    GltfFile black;
    add_gltf_box(black, {}, Vec3d::all(1), add_gltf_material(black, {}, 1));
    EXPECT_TRUE(stage_gltf(black, 4).environment.sun.value().shadows);
    GltfFile lit = closed_room(0.6, true);
    add_gltf_box(lit, {0, 1.4, 0}, {0.5, 0.01, 0.5}, add_gltf_material(lit, {}, 1, R"("emissiveFactor": [1, 1, 1])"));
    EXPECT_TRUE(stage_gltf(lit, 4).environment.sun.value().shadows);
}

TEST(ModelLight, OfAnUnlitModelIsItsOwnColours) {
    GltfFile file;
    const std::array<double, 3> shades{0.021, 0.5, 1};
    for (int i = 0; i < 3; ++i) {
        add_gltf_card(file, add_gltf_material(file, Vec3d::all(shades[i]), 1, gltf_unlit),
                      fmt::format(R"("translation": [{}, 0, 0])", 2 * i - 2));
    }
    add_gltf_camera(file, {0, 0, 3}, pi / 2);
    const Scene scene = stage_gltf(file, 24);
    EXPECT_EQ(scene.settings.display.exposure_stops, 0);
    EXPECT_EQ(scene.settings.display.tone_map, ToneMap::none);
    const Image image = render_scene(scene);
    for (int i = 0; i < 3; ++i) EXPECT_NEAR(pixel_of(image, 4 + 8 * i, 12), shades[i], 1e-5);
}

TEST(ModelLight, KeepsTheRatioOfLuxToNitsUnlessBlenderWroteIt) {
    GltfFile file;
    constexpr std::string_view matte = R"("extensions": {"KHR_materials_specular": {"specularFactor": 0}})";
    add_gltf_card(file, add_gltf_material(file, Vec3d::all(1), 1, matte), R"("translation": [-1, 0, 0])");
    add_gltf_light(file, fmt::format(R"({{"type": "directional", "intensity": {}}})", 3 * pi), "{}");
    add_gltf_camera(file, {0, 0, 1}, pi / 2);
    EXPECT_NEAR(pixel_of(render_gltf(file, ""), 0, 1) * 683, 3, 0.01);
    add_gltf_card(file, add_gltf_material(file, {}, 1, fmt::format(R"({}, "emissiveFactor": [0.5, 0.5, 0.5])", matte)),
                  R"("translation": [1, 0, 0])");
    const auto ratio = [&] {
        const Image image = render_gltf(file, "");
        return pixel_of(image, 0, 1) / pixel_of(image, 3, 1);
    };
    EXPECT_NEAR(ratio(), 6, 0.02);
    file.json["asset"]["generator"] = "Khronos glTF Blender I/O v4.2.57";
    EXPECT_NEAR(ratio() * 683, 6, 0.02);
}

}  // namespace
}  // namespace smear
