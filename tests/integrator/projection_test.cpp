#include "scene/view.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

/// From within a glowing ball of radius 3.
std::string within_ball(std::string_view lens, std::string_view more = "") {
    return fmt::format(
        R"({{"camera": {{"look_from": [0, 0, 0], "look_at": [0, 0, -1], {}}}, {}, "environment": {{"color": 0.25}},
        "materials": {{"glow": {{"albedo": 0, "emission": 1}}}}, "graph": [{{"type": "sphere", "radius": 3, "material": "glow"}}]}})",
        lens, render_block(12, 4, more));
}

TEST(Projection, OfEachPixelsPointIsThatPixel) {
    for (const std::string_view lens :
         {R"("vfov": 70)", R"("ortho_height": 1)", R"("panorama": {"vfov": 100})",
          R"("panorama": {"type": "equidistant", "vfov": 120})", R"("panorama": {"type": "equisolid", "vfov": 90})"}) {
        const Scene scene =
            load_scene_text(within_ball(fmt::format(R"({}, "shift": [0.2, -0.1], "pixel_aspect": 1.3)", lens),
                                        R"("labels": "sharp", "passes": ["position", "depth"])"))
                .whole;
        const Image image = render_scene(scene);
        const View view = make_view(scene.rig->camera(0));
        for (int i = 0; i < 144; ++i) {
            const int x = i % 12, y = i / 12;
            const Vec3d seen = view.project(
                {pixel_of(image, x, y, "P.X"), pixel_of(image, x, y, "P.Y"), pixel_of(image, x, y, "P.Z")});
            EXPECT_LT(length(seen - Vec3d{(x - 5.5) / 6, (5.5 - y) / 6, pixel_of(image, x, y, "Z")}), 1e-4) << lens;
        }
    }
}

TEST(Projection, OfAPanoramaHasTheAnglesThatItsTypeSays) {
    const auto angle_of = [](std::string_view type) {
        const Image image = render_text(
            within_ball(fmt::format(R"("panorama": {{"type": "{}", "vfov": 120}}, "shift": [0, {}])", type, 0.5 / 12),
                        R"("labels": "sharp", "passes": ["position"])"));
        return std::atan2(pixel_of(image, 10, 6, "P.X"), -pixel_of(image, 10, 6, "P.Z"));
    };
    EXPECT_NEAR(angle_of("equirectangular"), radians(45), 1e-5);
    EXPECT_NEAR(angle_of("equidistant"), radians(45), 1e-5);
    EXPECT_NEAR(angle_of("equisolid"), 2 * std::asin(radians(45) / 2), 1e-5);
    EXPECT_NEAR(mean_of(render_text(within_ball(R"("panorama": {"type": "equidistant", "fov": 180})"))), pi / 4, 0.02);
}

// The ball lies beyond a plane at depth d within a cone of cosine d / 3.
TEST(Projection, EndsAtTheFarPlane) {
    const double share = pi * (square(3 / 2.5) - 1) / 4;
    EXPECT_NEAR(mean_of(render_text(within_ball(R"("clip_end": 2.5)"))), 1 - 0.75 * share, 0.02);
}

TEST(Projection, SeesTheEnvironmentThroughAllOfTheAtmosphere) {
    const auto sky_with = [](std::string_view lens) {
        return mean_of(render_text(fmt::format(
            R"({{{}{}}}, {}, "environment": {{"color": 1}}, "atmosphere": "fog", "atmosphere_margin": 10,
            "media": {{"fog": {{"sigma_s": 0, "sigma_a": 0.1}}}}, "graph": []}})",
            flat_camera, lens, render_block(8, 64))));
    };
    EXPECT_NEAR(sky_with(""), std::exp(-1.28), 0.02);
    EXPECT_NEAR(sky_with(R"(, "clip_end": 2)"), sky_with(""), 0.005);
}

// Far out of focus, a small lamp takes the aperture's shape.
TEST(Projection, OfAPointOutOfFocusIsTheAperturesPolygon) {
    const Image image = render_text(fmt::format(
        R"({{{}, "aperture_radius": 1, "aperture_blades": 3, "aperture_ratio": 2, "aperture_rotation": 90}}, {},
        "materials": {{"glow": {{"albedo": 0, "emission": 1}}}}, "graph": [{{"type": "sphere", "center": [0, 0, -999], "radius": 60, "material": "glow"}}]}})",
        flat_camera, render_block(20, 256)));
    EXPECT_GT(min(pixel_of(image, 10, 3), pixel_of(image, 12, 13)), 0);
    EXPECT_EQ(pixel_of(image, 10, 17) + pixel_of(image, 13, 4) + pixel_of(image, 17, 13), 0);
}

}  // namespace
}  // namespace smear
