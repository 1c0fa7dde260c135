#include <gtest/gtest.h>

#include "smear/image_file.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

/// The light that adaptive sampling keeps, as a share of what as many even samples find.
double kept_share(const std::string& members, const std::string& lens = "") {
    Scene scene =
        load_scene_text(
            fmt::format(
                R"({{{}{}}}, {}, "materials": {{"glow": {{"albedo": 0, "emission": 100}}, "white": {{}}, "mirror": {{"type": "metal"}}}}, {}}})",
                flat_camera, lens, render_block(32, 512, R"("passes": ["samples"], "max_depth": 2)"), members))
            .whole;
    const double even = mean_of(render_scene(scene));
    EXPECT_GT(even, 0);
    scene.settings.noise_threshold = 0.02;
    return mean_of(render_scene(scene)) / even;
}

/// Specks a tenth of a pixel wide, in the plane of that z.
std::string specks(std::string_view shape, std::string_view material, double z) {
    Random random(41);
    std::string nodes;
    for (int i = 0; i < 12; ++i) {
        nodes += fmt::format(R"({}{{{}, "material": "{}", "transform": {{"scale": {}, "translate": [{}, {}, {}]}}}})",
                             i > 0 ? "," : "", shape, material, z > 0 ? 0.01 : 0.004, random.between(-0.9, 0.9),
                             random.between(-0.9, 0.9), z);
    }
    return nodes;
}

TEST(Adaptive, KeepsSmallStillLightsInFocusOrNot) {
    for (const std::string& shape : {unit_card, std::string(R"("type": "sphere")")}) {
        const std::string graph = R"("graph": [)" + specks(shape, "glow", 0) + "]";
        EXPECT_NEAR(kept_share(graph), 1, 0.01) << shape;
        EXPECT_NEAR(kept_share(graph, R"(, "aperture_radius": 0.1, "focus_distance": 3)"), 1, 0.01) << shape;
    }
}

TEST(Adaptive, KeepsLitSpecksAndLightsInAMirror) {
    EXPECT_NEAR(kept_share(R"("environment": {"sun": {"direction": [0, 0, 1], "irradiance": 9}}, "graph": [)" +
                           specks(unit_card, "white", 0) + "]"),
                1, 0.01);
    EXPECT_NEAR(kept_share(fmt::format(R"("graph": [{{{}, "material": "mirror"}}, {}])", unit_card,
                                       specks(unit_card, "glow", 1.5))),
                1, 0.01);
}

TEST(Adaptive, StopsUnderAMovingCameraButForSmallLights) {
    const std::string pan = R"(, "shutter_close": 1, "keyframes": [{"time": 0}, {"time": 1, "look_at": [0.2, 0, 0]}])";
    EXPECT_NEAR(kept_share(R"("graph": [)" + specks(unit_card, "glow", 0) + "]", pan), 1, 0.01);
    EXPECT_NEAR(
        kept_share(R"("environment": {"sun": {"direction": [0.2, 0.3, -1], "irradiance": 1, "angle": 0.4}})", pan), 1,
        0.01);
    const Image wall = render_text(fmt::format(
        R"({{{}{}}}, {}, "environment": {{"color": 1}}, "graph": [{{{}, "transform": {{"scale": 9}}}}]}})", flat_camera,
        pan, render_block(8, 4096, R"("passes": ["samples"], "noise_threshold": 0.02)"), unit_card));
    EXPECT_EQ(mean_of(wall, "samples"), 128);
}

TEST(Adaptive, KeepsTheSunAndAHotTexelOfTheSky) {
    const TempFolder folder;
    Image sky{1024, 512, {{"Y", std::vector<float>(1024 * 512)}}};
    sky.channels[0].values[240 * 1024 + 530] = 1000;
    write_image(folder / "sky.exr", sky);
    EXPECT_NEAR(kept_share(fmt::format(R"("environment": {{"file": "{}"}})", (folder / "sky.exr").string())), 1, 0.01);
    EXPECT_NEAR(kept_share(R"("environment": {"sun": {"direction": [0.2, 0.3, -1], "irradiance": 1, "angle": 0.4}})"),
                1, 0.01);
}

}  // namespace
}  // namespace smear
