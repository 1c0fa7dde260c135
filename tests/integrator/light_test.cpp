#include <gtest/gtest.h>

#include "smear/image_file.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"
#include "support/shapes.hpp"

namespace smear {
namespace {

/// A narrow view straight down on the plane z = 0, which is a card of material "m".
std::string card_scene(const std::string& material, const std::string& more, const std::string& nodes = "",
                       const std::string& settings = "") {
    return fmt::format(
        R"({{"camera": {{"look_from": [0, 0, 0.5], "look_at": [0, 0, 0], "vfov": 0.1}}, {}, {} "materials": {{"m": {}}},
        "graph": [{{{}, "material": "m", "transform": {{"scale": 100}}}}{}]}})",
        render_block(4, 4096, settings), more, material, unit_card, nodes);
}

double card_radiance(const auto&... parts) { return mean_of(render_text(card_scene(parts...))); }

const std::string white_sky = R"("environment": {"color": 1},)";
const std::string scattering_once = R"("energy_compensation": false)";

TEST(Furnace, ShowsNothingOfWhatLosesNoLight) {
    const TempFolder folder;
    folder.write("lump.obj", "s 1\n" + obj_text(make_lump(6)));
    for (const std::string material :
         {R"({"albedo": 1})", R"({"type": "metal"})", R"({"type": "dielectric"})",
          R"({"type": "principled", "roughness": 0.4})", R"({"opacity": [0.2, 0.5, 1]})"}) {
        for (const std::string shape : {R"("type": "sphere")", R"("type": "obj", "file": "lump.obj")"}) {
            const LoadedScene loaded = load_scene(folder.write(
                "scene.json",
                fmt::format(R"({{{}}}, {}, {} "materials": {{"m": {}}},
                "graph": [{{{}, "material": "m", "transform": {{"scale": [0.6, 0.5, -0.4]}}}}]}})",
                            flat_camera, render_block(12, material.find("opacity") == std::string::npos ? 256 : 4096),
                            white_sky, material, shape)));
            EXPECT_NEAR(mean_of(render_scene(loaded.whole)), 1, 0.004) << material << shape;
        }
    }
}

TEST(Furnace, ShowsNothingOfRoughOrLayeredWhiteBalls) {
    for (const std::string material :
         {R"("type": "metal", "roughness": 0.5)", R"("type": "metal", "roughness": 1)",
          R"("type": "dielectric", "roughness": 0.5)", R"("type": "dielectric", "roughness": 1)",
          R"("type": "dielectric", "roughness": 0.6, "thin": true)",
          R"("type": "principled", "roughness": 0.8, "metallic": 0.5, "clearcoat": 1, "sheen": 1)",
          R"("type": "principled", "roughness": 0.3, "transmission": 0.7, "specular": 0.5, "clearcoat": 0.5)",
          R"("type": "principled", "transmission": 0.7, "thin": true, "clearcoat": 1, "sheen": 0.5)"}) {
        const Image image = render_text(fmt::format(
            R"({{"camera": {{"look_from": [0, 0, 5], "look_at": [0, 0, 0], "vfov": 20}}, {}, {}
            "materials": {{"m": {{{}}}}}, "graph": [{{"type": "sphere", "material": "m"}}]}})",
            render_block(8, 1024, R"("max_depth": 200)"), white_sky, material));
        EXPECT_NEAR(mean_of(image), 1, 0.02) << material;
    }
}

TEST(Furnace, WithinAGlowingBallSumsEachBounceUpToTheDepth) {
    for (const int depth : {0, 1, 3, 50}) {
        const Image image =
            render_text(fmt::format(R"({{{}}}, {}, "materials": {{"m": {{"albedo": 0.5, "emission": 1}}}},
            "graph": [{{"type": "sphere", "material": "m", "transform": {{"scale": [2, 3, 4]}}}}]}})",
                                    flat_camera, render_block(8, 512, fmt::format(R"("max_depth": {})", depth))));
        EXPECT_NEAR(mean_of(image) / (2 - std::pow(0.5, depth)), 1, 0.005) << depth;
    }
}

TEST(Furnace, OfRoughMetalIsItsIntegratedAlbedo) {
    for (const double roughness : {0.3, 0.7, 1.0}) {
        // Seen head on, the half vector bisects the normal and the light.
        const double alpha2 = std::pow(roughness, 4);
        double albedo = 0;
        for (int i = 0, steps = 20'000; i < steps; ++i) {
            const double angle = (i + 0.5) / steps * pi / 2;
            const double density = alpha2 / (pi * square(square(std::cos(angle / 2)) * (alpha2 - 1) + 1));
            albedo += density * 2 / (1 + sqrt(1 + alpha2 * square(std::tan(angle)))) / 4 * 2 * pi * std::sin(angle) *
                      pi / 2 / steps;
        }
        EXPECT_NEAR(card_radiance(fmt::format(R"({{"type": "metal", "albedo": 0.8, "roughness": {}}})", roughness),
                                  white_sky, "", scattering_once) /
                        (0.8 * albedo),
                    1, 0.005);
    }
}

TEST(Light, OfABallAndOfTheSunIsAsWorkedOut) {
    const std::string ball = R"(, {"type": "sphere", "material": "lamp", "center": [0, 3, 4], "radius": 1})";
    EXPECT_NEAR(card_radiance(R"({"albedo": 0.5}, "lamp": {"albedo": 0, "emission": 100})", "", ball),
                0.5 * 100 / 25 * 0.8, 0.005);
    for (const double angle : {0.0, 0.53, 40.0}) {
        const std::string sun = fmt::format(
            R"("environment": {{"color": 0.2, "sun": {{"direction": [0, 3, 4], "irradiance": 10, "angle": {}}}}},)",
            angle);
        EXPECT_NEAR(card_radiance(R"({"albedo": 0.5})", sun), 0.1 + 0.5 * 10 * 0.8 / pi, 0.005) << angle;
    }
}

TEST(Light, OfAOneTexelSunIsThatOfItsTexel) {
    const TempFolder folder;
    Image sky{64, 32, {{"Y", std::vector<float>(64 * 32)}}};
    sky.channels[0].values[10 * 64 + 3] = 1000;
    write_image(folder / "sky.exr", sky);
    const double descent = 10.5 / 32 * pi, heading = (3.5 / 64 - 0.5) * 2 * pi;
    const double irradiance =
        1000 * (2 * pi / 64) * (pi / 32) * std::sin(descent) * -std::sin(descent) * std::cos(heading);
    EXPECT_NEAR(card_radiance(R"({"albedo": 1})",
                              fmt::format(R"("environment": {{"file": "{}"}},)", (folder / "sky.exr").string())) /
                    (irradiance / pi),
                1, 0.01);
}

TEST(Light, OfAMapWithASunIsTheSumOverItsTexels) {
    const TempFolder folder;
    constexpr int width = 512, height = 256;
    // A second bright spot makes the dome patchy, so that glossy surfaces choose among its samples.
    for (const float second_spot : {0.0F, 4000.0F}) {
        Image sky{width, height, {{"Y", {}}}};
        double irradiance = 0;
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x) {
                const double descent = (y + 0.5) / height * pi, heading = ((x + 0.5) / width - 0.5) * 2 * pi;
                const float spots = y / 2 != 50 ? 0 : (x / 2 == 10 ? 2e4F : 0) + (x / 2 == 240 ? second_spot : 0);
                const float radiance = sky.channels[0].values.emplace_back(spots + static_cast<float>(descent / pi));
                irradiance += radiance * square(pi / height * std::sin(descent)) * max(-std::cos(heading), 0.0);
            }
        }
        write_image(folder / "sky.exr", sky);
        const std::string environment =
            fmt::format(R"("environment": {{"file": "{}"}},)", (folder / "sky.exr").string());
        EXPECT_NEAR(card_radiance(R"({"albedo": 1})", environment) / (irradiance / pi), 1, 0.005) << second_spot;

        Scene metal =
            load_scene_text(card_scene(R"({"type": "metal", "albedo": 1, "roughness": 0.5})", environment)).whole;
        const double both_ways = mean_of(render_scene(metal));
        metal.settings.light_strategy = LightStrategy::lights_only;
        EXPECT_NEAR(mean_of(render_scene(metal)) / both_ways, 1, 0.005) << second_spot;
    }
}

TEST(Light, PassesPartlyOpaqueSurfacesEvenWhereTheyCoincide) {
    const std::string sun = R"("environment": {"sun": {"direction": [0, 0, 1], "irradiance": 3.14159265}},)";
    const auto veil = [](std::string_view material) {
        return fmt::format(R"(, {{{}, "material": "{}", "transform": {{"translate": [0, 0, 2]}}}})", unit_card,
                           material);
    };
    const std::string materials =
        R"({"albedo": 1}, "veil": {"albedo": 0, "opacity": [0.25, 1, 0]}, "hidden": {"albedo": 0, "visible": false})";
    EXPECT_NEAR(card_radiance(materials, sun, veil("veil") + veil("veil") + veil("null") + veil("veil")),
                std::pow(0.75, 3), 1e-3);
    EXPECT_EQ(card_radiance(materials, sun, veil("hidden")), 0);
    const std::string ball = R"(, {"type": "sphere", "material": "veil", "center": [0, 0, 3]})";
    EXPECT_NEAR(card_radiance(materials, sun, ball), square(0.75), 1e-3);
    // A hidden card in the same plane leaves no hole for the camera.
    EXPECT_NEAR(card_radiance(materials, sun, fmt::format(R"(, {{{}, "visible": false}})", unit_card)), 1, 1e-3);
}

TEST(Light, IsTheSameByLightSamplingBsdfSamplingOrMis) {
    const TempFolder folder;
    folder.write("lump.obj", obj_text(make_lump(4)));
    write_image(folder / "t.png", {2, 1, {{"R", {1, 0.05F}}, {"G", {1, 0}}, {"B", {1, 0}}, {"A", {1, 0.5F}}}});
    const std::string moving =
        R"("keyframes": [{"time": 0, "translate": [-1, 2, 0], "scale": 0.5}, {"time": 1, "translate": [1, 1.5, 0], "rotate": [200, 0, 70], "scale": [0.8, -0.3, 0.5]}])";
    for (const std::string& lamp :
         {std::string(R"("type": "sphere")"), unit_card, std::string(R"("type": "obj", "file": "lump.obj")")}) {
        for (const std::string params :
             {R"("emission": 5)", R"("emission": 9, "emission_texture": "t.png", "albedo_texture": "t.png")"}) {
            Scene scene =
                load_scene(
                    folder.write(
                        "scene.json",
                        fmt::format(
                            R"({{"camera": {{"look_from": [0, 1.5, 4], "look_at": [0, 0, 0], "vfov": 30, "shutter_close": 1}}, {},
                "environment": {{"file": "t.png", "intensity": 0.05, "sun": {{"direction": [1, 1, 1], "irradiance": 0.1, "angle": 40}}}},
                "materials": {{"lamp": {{{}}}, "floor": {{"type": "principled", "albedo": 0.6}}, "frost": {{"type": "dielectric", "roughness": 0.6}}}},
                "graph": [{{{}, "material": "floor", "transform": {{"rotate": [90, 0, 0], "scale": 3}}}}, {{"type": "sphere", "material": "frost", "radius": 0.4, "center": [0, 0.5, 0]}},
                          {{{}, "material": "lamp", "transform": {{{}}}}}, {{{}, "material": "lamp", "transform": {{"translate": [-2, 1, 0], "scale": 0.4}}}}]}})",
                            render_block(12, 2048, R"("max_depth": 3)"), params, unit_card, lamp, moving, lamp)))
                    .whole;
            // Chance finds the bright half of a ball or a card least often: its mean scatters by 0.7% at 2048 samples.
            if (lamp.find("obj") == std::string::npos && params.find("texture") != std::string::npos)
                scene.settings.max_samples *= 4;
            const double both = mean_of(render_scene(scene));
            for (const LightStrategy strategy : {LightStrategy::lights_only, LightStrategy::bsdf_only}) {
                scene.settings.light_strategy = strategy;
                EXPECT_NEAR(mean_of(render_scene(scene)) / both, 1, 0.012)
                    << lamp << params << static_cast<int>(strategy);
            }
        }
    }
}

TEST(Light, OfAFlatOrRoundLampNeverFallsOnItself) {
    Random random(13);
    for (int trial = 0; trial < 24; ++trial) {
        const Vec3d place = random.point(std::pow(10, trial % 4 - 1));
        const Image image = render_text(fmt::format(
            R"({{"camera": {{"look_from": {}, "look_at": {}, "vfov": 1}}, {}, "materials": {{"m": {{"albedo": 1, "emission": 1}}}},
            "graph": [{{{}, "material": "m", "transform": {{"translate": {}, "rotate": {}}}}}]}})",
            json_of(place + Vec3d{0, 0, 3}), json_of(place), render_block(4, 64),
            trial % 3 == 0 ? R"("type": "sphere")" : unit_card, json_of(place), json_of(random.point(40))));
        EXPECT_NEAR(mean_of(image), 1, 1e-5) << trial;
    }
}

TEST(Light, OfANearRectangleIsItsFormFactor) {
    for (const double height : {0.0005, 0.01, 0.2, 1.0, 2.0}) {
        // The lamp's corner is straight above what the camera sees.
        const double side = 2 / height, slant = sqrt(1 + side * side);
        const std::string lamp =
            fmt::format(R"(, {{{}, "material": "lamp", "visible": false, "transform": {{"translate": [1, 1, {}]}}}})",
                        unit_card, height);
        EXPECT_NEAR(card_radiance(R"({"albedo": 1}, "lamp": {"albedo": 0, "emission": 1})", "", lamp) /
                        (side / slant * std::atan(side / slant) / pi),
                    1, 0.005)
            << height;
    }
}

TEST(Light, OnGlossyMetalIsTheIntegralOverTheLamps) {
    constexpr double roughness = 0.35, alpha2 = square(square(roughness));
    struct Lamp {
        Vec3d center;
        double radius;
        bool is_hidden;
    };
    std::string nodes;
    double expected = 0;
    for (const auto& [center, radius, is_hidden] :
         {Lamp{{0.3, 0.2, 1}, 0.4, false}, Lamp{{-1, 0.5, 3}, 0.3, false}, Lamp{{0, -2, 4}, 0.5, true}}) {
        const auto card = [&nodes](std::string_view material, const Vec3d& at, double scale) {
            nodes += fmt::format(R"(, {{{}, "material": "{}", "transform": {{"translate": {}, "scale": {}}}}})",
                                 unit_card, material, json_of(at), scale);
        };
        card("lamp", center, radius);
        if (is_hidden) card("black", center / 2.0, radius * 0.51);
        constexpr int steps = 200;
        for (int i = 0; !is_hidden && i < steps * steps; ++i) {
            const int row = i / steps;
            const Vec3d point =
                center + Vec3d{2 * (i % steps + 0.5) / steps - 1, 2 * (row + 0.5) / steps - 1, 0} * radius;
            // Seen head on, the half vector bisects the normal and the light.
            const double cosine = point.z / length(point);
            const double density = alpha2 / (pi * square((1 + cosine) / 2 * (alpha2 - 1) + 1));
            const double unshadowed = 2 / (1 + sqrt(1 + alpha2 * (1 / square(cosine) - 1)));
            expected += density * unshadowed / 4 * square(2 * radius / steps) * cosine / dot(point, point);
        }
    }
    const std::string materials = fmt::format(
        R"({{"type": "metal", "roughness": {}}}, "lamp": {{"albedo": 0, "emission": 1}}, "black": {{"albedo": 0}})",
        roughness);
    EXPECT_NEAR(card_radiance(materials, "", nodes, scattering_once) / expected, 1, 0.003);
}

TEST(Light, ThatIsIndirectCanBeClamped) {
    const auto inside = [](std::string_view settings) {
        return mean_of(render_text(fmt::format(
            R"({{{}}}, {}, "materials": {{"m": {{"albedo": 0.5, "emission": 1}}}}, "graph": [{{"type": "sphere", "radius": 3, "material": "m"}}]}})",
            flat_camera, render_block(8, 256, settings))));
    };
    EXPECT_NEAR(inside(R"("clamp_indirect": 1e-9)"), 1.5, 0.01);
    EXPECT_NEAR(inside(R"("clamp_indirect": 100)"), 2, 0.01);
}

TEST(NormalMap, TiltsTowardUAndVAndLeavesNoDarkRim) {
    const TempFolder folder;
    write_image(folder / "n.exr", {1, 1, {{"R", {0.8F}}, {"G", {0.74F}}, {"B", {0.82F}}}});
    const std::string material = fmt::format(R"({{"normal_texture": "{}"}})", (folder / "n.exr").string());
    EXPECT_NEAR(card_radiance(material, "", "", R"("integrator": "normals")"), 0.8, 1e-3);
    const Image ball = render_text(fmt::format(
        R"({{{}}}, {}, {} "materials": {{"m": {}}}, "graph": [{{"type": "sphere", "radius": 0.6, "material": "m"}}]}})",
        flat_camera, render_block(16, 16), white_sky, material));
    EXPECT_GT(std::ranges::min(values_of(ball)), 0.99);
}

}  // namespace
}  // namespace smear
