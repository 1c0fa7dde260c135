#include "image/png.hpp"
#include "support/gltf_sets.hpp"

namespace smear {
namespace {

constexpr std::string_view white_sky = R"("environment": {"color": 1})";

/// The colour under a white sky of a smooth black card with these extensions, at that angle to the view.
Rgb card_reflectance(GltfFile file, std::string_view extensions, double angle_degrees) {
    const double half = radians(angle_degrees) / 2;
    add_gltf_card(file, add_gltf_material(file, {}, 0, fmt::format(R"("extensions": {{{}}})", extensions)),
                  fmt::format(R"("rotation": [0, {}, 0, {}])", std::sin(half), std::cos(half)));
    add_gltf_camera(file, {0, 0, 50}, 1e-3);
    const Image image = render_gltf(file, white_sky, 2, 1024);
    return Vec3d{mean_of(image), mean_of(image, "G"), mean_of(image, "B")}.as<float>();
}

TEST(GltfLook, TintsWhatIsReflectedHeadOnAndNotAtGrazingAngles) {
    const Vec3d tint{0.25, 1, 8};
    for (const std::string_view glass : {"", R"(, "KHR_materials_transmission": {"transmissionFactor": 1},
                                                  "KHR_materials_volume": {"thicknessFactor": 1})"}) {
        const std::string extensions =
            fmt::format(R"("KHR_materials_specular": {{"specularColorFactor": {}}}{})", json_of(tint), glass);
        const Rgb head_on = card_reflectance({}, extensions, 0), grazing = card_reflectance({}, extensions, 80);
        // Schlick's weight at 80 degrees, and what Fresnel's equations make of it for an index of 1.5.
        const double weight = glass.empty() ? std::pow(1 - std::cos(radians(80)), 5) : (0.3877 - 0.04) / 0.96;
        for (int c = 0; c < 3; ++c) {
            EXPECT_NEAR(head_on[c], 0.04 * tint[c], 0.003);
            EXPECT_NEAR(grazing[c], std::lerp(0.04 * tint[c], 1, weight), 0.01);
        }
    }
}

TEST(GltfLook, TakesASpecularWorkflowFromAVastIndexAndATexture) {
    GltfFile file;
    file.add_texture(encode_png({1, 1, {{"R", {1}}, {"G", {0.5F}}, {"B", {0}}}}));
    const Rgb found = card_reflectance(
        file, R"("KHR_materials_ior": {"ior": 1000}, "KHR_materials_specular": {"specularColorTexture": {"index": 0}})",
        0);
    EXPECT_NEAR(found.x, 1, 0.01);
    EXPECT_NEAR(found.y, 0.5, 0.01);
    EXPECT_NEAR(found.z, 0, 0.01);
}

TEST(GltfLook, BlursAnEdgeBehindARoughSheetAsGgxSays) {
    constexpr double roughness = 0.5, alpha = roughness * roughness;
    GltfFile file;
    add_gltf_card(file, add_gltf_material(file, Vec3d::all(1), roughness, R"("extensions": {"KHR_materials_specular":
        {"specularFactor": 0}, "KHR_materials_transmission": {"transmissionFactor": 1}})"));
    add_gltf_card(file, add_gltf_material(file, Vec3d::all(1), 1, gltf_unlit),
                  R"("translation": [-999.5, 0, -1], "scale": [1000, 1000, 1])");
    add_gltf_camera(file, {0, 0, 50}, 1e-4);
    // Head on, a facet that leans by t sends the ray off by 2 t. The light card reaches to x = 0.5 at a distance of 1.
    double seen = 0, all = 0;
    constexpr int steps = 300;
    for (int i = 0; i < steps; ++i) {
        const double u = (i + 0.5) / steps, turn = 2 * std::atan(alpha * sqrt(u / (1 - u)));
        if (turn >= pi / 2) continue;
        const double unshadowed = 2 / (1 + sqrt(1 + square(alpha * std::tan(turn))));
        all += unshadowed;
        seen += unshadowed * (1 - std::acos(min(0.5 / std::tan(turn), 1.0)) / pi);
    }
    EXPECT_LT(seen / all, 0.9);
    EXPECT_NEAR(mean_of(render_gltf(file, "", 2, 1024)), seen / all, 0.01);
}

TEST(GltfLook, LightsAFloorThroughARoughSheetAsThroughASmoothOne) {
    const auto floor_under = [](double roughness) {
        GltfFile file;
        add_gltf_card(file, add_gltf_material(file, Vec3d::all(0.3), 1));
        add_gltf_card(file,
                      add_gltf_material(file, Vec3d::all(1), roughness,
                                        R"("extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}})"),
                      R"("translation": [0, 0, 1], "scale": [99, 99, 1])");
        add_gltf_light(file, R"({"type": "point", "intensity": 20000})", R"({"translation": [0, 0, 3]})");
        add_gltf_camera(file, {0, 0, 0.5}, 0.1);
        return mean_of(render_gltf(file, white_sky, 4, 256));
    };
    EXPECT_NEAR(floor_under(0.5) / floor_under(0), 1, 0.03);
}

TEST(GltfLook, ClipsWhatIsNearerThanZnearByAPlane) {
    for (const double znear : {0.9, 1.1}) {
        GltfFile file;
        add_gltf_card(file, add_gltf_material(file, {1, 0, 0}, 1, gltf_unlit), R"("scale": [9, 9, 1])");
        add_gltf_camera(file, {0, 0, 1}, 2, znear);
        EXPECT_EQ(mean_of(render_gltf(file, "")), znear < 1 ? 1 : 0);
        const TempFolder folder;
        const Scene turning = load_scene(folder.write("m.glb", file.glb()), {}, {}, {.turntable_seconds = 1}).whole;
        EXPECT_DOUBLE_EQ(turning.rig->camera(0).clip_start, znear);
    }
}

TEST(GltfLook, BlursANearPlaneThatMoves) {
    EXPECT_NEAR(
        mean_of(render_text(fmt::format(
            R"({{"camera": {{"look_from": [0, 0, 1], "look_at": [0, 0, 0], "ortho_height": 1, "shutter_close": 1,
                    "keyframes": [{{"time": 0, "clip_start": 0}}, {{"time": 1, "clip_start": 4}}]}}, {},
                    "materials": {{"m": {{"emission": 1}}}}, "graph": [{{{}, "material": "m"}}]}})",
            render_block(2, 256), unit_card))),
        0.25, 0.01);
}

TEST(GltfLook, TurnsAnAvatarOfVrm0ToFaceTheCamera) {
    for (const std::string_view extension : {"VRM", "VRMC_vrm"}) {
        GltfFile file;
        file.json["extensionsUsed"] = {extension};
        add_gltf_card(file, add_gltf_material(file, {1, 0, 0}, 1, gltf_unlit),
                      extension == "VRM" ? R"("rotation": [0, 1, 0, 0])" : "");
        EXPECT_EQ(pixel_of(render_scene(stage_gltf(file, 16, "a.VRM")), 8, 8, "G"), 0) << extension;
    }
}

}  // namespace
}  // namespace smear
