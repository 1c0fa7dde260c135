#include <gtest/gtest.h>

#include "smear/image_file.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"
#include "support/shapes.hpp"

namespace smear {
namespace {

/// A narrow view straight down on the origin, of a floor in the plane z = 0 of material "m", under these nodes.
Scene floor_under(const std::string& nodes, const std::string& materials = R"("m": {})", int samples = 1024,
                  const std::string& more = "") {
    return load_scene_text(
               fmt::format(
                   R"({{"camera": {{"look_from": [0, 0, 0.1], "look_at": [0, 0, 0], "vfov": 0.1, "shutter_close": 1}}, {}, "materials": {{{}}}, {}
        "graph": [{{{}, "name": "floor", "material": "m", "transform": {{"scale": 100}}}}, {}]}})",
                   render_block(4, samples, R"("max_depth": 1)"), materials, more, unit_card, nodes))
        .whole;
}

double irradiance_under(const std::string& nodes, const std::string& materials = R"("m": {})") {
    return pi * mean_of(render_scene(floor_under(nodes, materials)));
}

Vec3d random_overhead(Random& random) { return random.point(2) + Vec3d{0, 0, 3.5}; }

double spot_share(const Vec3d& axis, const Vec3d& toward, double inner, double outer) {
    const double cos_outer = std::cos(radians(outer));
    return square(
        std::clamp((dot(axis, normalize(toward)) - cos_outer) / (std::cos(radians(inner)) - cos_outer), 0.0, 1.0));
}

TEST(PointLight, FallsOffAsTheSquareOfDistanceAtAnyRadiusOrScale) {
    Random random(51);
    for (const double radius : {0.0, 1e-7, 1e-3, 0.5}) {
        const Vec3d place = random_overhead(random);
        const std::string light = fmt::format(
            R"({{"type": "point", "intensity": 7, "radius": {}, "transform": {{"translate": {}, "scale": [2, -1, 3]}}}})",
            radius, json_of(place));
        EXPECT_NEAR(irradiance_under(light) / (7 * place.z / std::pow(length(place), 3)), 1, 0.003) << radius;
    }
}

TEST(SpotLight, ManyThatTurnGiveTheSumOfTheirBeamsOverTheShutter) {
    Random random(52);
    for (int trial = 0; trial < 8; ++trial) {
        std::string nodes;
        double expected = 0;
        for (int i = 0; i < (trial < 2 ? 1 : 24); ++i) {
            const Vec3d place = random_overhead(random), from = random.point(i == 0 ? 15 : 180) + Vec3d{180, 0, 0},
                        turn = random.point(trial % 2 * 60);
            const double outer = random.between(i == 0 ? 60 : 3, trial < 5 ? 70 : 170),
                         inner = random.between(0, outer);
            nodes += fmt::format(
                R"({}{{"type": "spot", "intensity": 5, "inner_angle": {}, "outer_angle": {}, "transform": {{"translate": {},
                "rotation_path": "literal", "keyframes": [{{"time": 0, "rotate": {}}}, {{"time": 1, "rotate": {}}}]}}}})",
                i > 0 ? "," : "", inner, outer, json_of(place), json_of(from), json_of(from + turn));
            for (int step = 0; step < 200; ++step) {
                const Vec3d axis = Quat::from_euler(from + turn * ((step + 0.5) / 200)).rotate({0, 0, 1});
                expected += 5 * spot_share(axis, -place, inner, outer) * place.z / std::pow(length(place), 3) / 200;
            }
        }
        EXPECT_NEAR(irradiance_under(nodes) / expected, 1, 0.02) << trial;
    }
}

TEST(AreaLight, GivesItsFormFactorOnOneSideAsAOneSidedLampDoes) {
    // Its corner is straight above what the camera sees.
    const auto edge = [](double a, double b) { return a / std::hypot(1, a) * std::atan(b / std::hypot(1, a)); };
    const double expected = 3 * (edge(2, 1) + edge(1, 2)) / 2;
    const std::string materials = R"("m": {}, "lamp": {"albedo": 0, "emission": 3, "one_sided": true})";
    const std::string lamp =
        R"("type": "quad", "material": "lamp", "vertices": [[-1, -0.5, 0], [1, -0.5, 0], [1, 0.5, 0], [-1, 0.5, 0]])";
    for (const std::string& light : {std::string(R"("type": "area", "radiance": 3, "size": [2, 1])"), lamp}) {
        for (const char* motion : {"", R"(, "keyframes": [{"time": 2}, {"time": 3, "translate": [0, 0, 0]}])"}) {
            const auto under = [&](const char* pose) {
                return irradiance_under(
                    fmt::format(R"({{{}, "transform": {{"translate": [1, 0.5, 1], {}{}}}}})", light, pose, motion),
                    materials);
            };
            for (const char* down : {R"("rotate": [180, 0, 0])", R"("scale": [1, 1, -1])",
                                     R"("rotate": [180, 0, 0], "scale": [-1, 1, 1])"})
                EXPECT_NEAR(under(down) / expected, 1, 0.003) << light << down << motion;
            for (const char* up : {R"("scale": 1)", R"("scale": [-1, 1, 1])", R"("scale": [1, 1, 0])"})
                EXPECT_EQ(under(up), 0) << light << up << motion;
        }
    }
}

TEST(Lights, BlockNoRayAndShowInMirrorsButNotToTheCamera) {
    const std::string sun = R"("environment": {"sun": {"direction": [0, 0, 1], "irradiance": 3.14159265}},)";
    const std::string upward = R"({"type": "area", "radiance": 9, "transform": {"translate": [0, 0, 0.05]}})";
    EXPECT_NEAR(mean_of(render_scene(floor_under(upward, R"("m": {})", 16, sun))), 1, 1e-3);

    const std::string stack =
        R"({"type": "area", "radiance": 2, "transform": {"translate": [0, 0, 2], "rotate": [180, 0, 0]}},
        {"type": "point", "intensity": 3, "radius": 0.5, "transform": {"translate": [0, 0, 4]}}, {"type": "point", "transform": {"translate": [0, 0, 1]}})";
    const std::string mirror = R"("m": {"type": "metal"}, "black": {"albedo": 0})";
    EXPECT_NEAR(irradiance_under(stack, mirror) / pi, 2 + 3 / (pi * 0.25), 1e-3);
    EXPECT_NEAR(
        irradiance_under(stack + R"(, {"type": "sphere", "material": "black", "center": [0, 0, 3], "radius": 0.1})",
                         mirror) /
            pi,
        2, 1e-3);
}

TEST(Lights, AreTheSameByLightSamplingBsdfSamplingOrMis) {
    const TempFolder folder;
    const std::string lump = folder.write("lump.obj", obj_text(make_lump(3))).string();
    Random random(53);
    for (const std::string& light :
         {std::string(R"("type": "area", "radiance": 4, "size": [1.5, 1])"),
          std::string(R"("type": "point", "intensity": 4, "radius": 0.7)"),
          std::string(R"("type": "spot", "intensity": 9, "radius": 0.7, "outer_angle": 100, "inner_angle": 20)"),
          std::string(R"("type": "sphere", "material": "lamp")"), unit_card + R"(, "material": "lamp")",
          R"("type": "obj", "material": "lamp", "file": ")" + lump + '"'}) {
        std::string nodes;
        for (int i = 0; i < 10; ++i) {
            nodes += fmt::format(
                R"({}{{{}, "transform": {{"translate": {}, "rotate": {}, "scale": [0.8, {}, 1], "keyframes": [{{"time": 0}}, {{"time": 1, "rotate": {}}}]}}}})",
                i > 0 ? "," : "", light, json_of(random_overhead(random)), json_of(random.point(80)),
                i % 3 == 0 ? -1 : 1, json_of(random.point(80) + Vec3d{170, 0, 0}));
        }
        Scene scene = floor_under(
            nodes,
            R"("m": {"type": "principled", "roughness": 0.4, "metallic": 0.7}, "lamp": {"emission": 3, "one_sided": true})",
            8192);
        const double both = mean_of(render_scene(scene));
        for (const LightStrategy strategy : {LightStrategy::lights_only, LightStrategy::bsdf_only}) {
            scene.settings.light_strategy = strategy;
            EXPECT_NEAR(mean_of(render_scene(scene)) / both, 1, 0.02) << light << static_cast<int>(strategy);
        }
    }
}

/// Of a pixel, between two seeds.
double variance_of(Scene scene) {
    scene.settings.width = scene.settings.height = 48;
    const Image first = render_scene(scene);
    ++scene.settings.seed;
    const Image second = render_scene(scene);
    double sum = 0;
    for (std::size_t i = 0; i < first.pixel_count(); ++i) sum += square(values_of(first)[i] - values_of(second)[i]);
    return sum / static_cast<double>(2 * first.pixel_count());
}

TEST(LightChoice, OfANegligibleSourceAddsNoNoise) {
    const auto variance = [](const std::string& environment, const std::string& nodes) {
        return variance_of(
            load_scene_text(scene_with(fmt::format(
                                R"({}, "environment": {{{}}}, "materials": {{"faint": {{"emission": 1e-4}}}},
            "graph": [{{{}, "transform": {{"scale": 9, "translate": [0, 0, -1]}}}}, {{"type": "sphere", "radius": 2}}{}])",
                                render_block(1, 16, R"("max_depth": 3)"), environment, unit_card, nodes)))
                .whole);
    };
    const auto sun = [](double irradiance) {
        return fmt::format(R"("sun": {{"direction": [1, 1, 1], "irradiance": {}, "angle": 5}})", irradiance);
    };
    const std::string sky = R"("file": ")" SMEAR_SOURCE_DIR R"(/assets/sky.exr")";
    const std::string key =
        R"(, {"type": "point", "intensity": 50, "radius": 1, "transform": {"translate": [3, 3, 6]}})";
    for (const std::string faint :
         {R"(, {"type": "point", "intensity": 1e-4, "transform": {"translate": [-3, 0, 6]}})",
          R"(, {"type": "sphere", "material": "faint", "radius": 0.1, "center": [-3, 0, 6]})"}) {
        EXPECT_LT(variance(sun(3), faint), 1.1 * variance(sun(3), "")) << faint;
        EXPECT_LT(variance(sky, faint), 1.1 * variance(sky, "")) << faint;
        EXPECT_LT(variance("", key + faint), 1.1 * variance("", key)) << faint;
    }
    EXPECT_LT(variance(sun(1e-5), key), 1.1 * variance("", key));
    EXPECT_LT(variance(sky + ", " + sun(0), ""), 1.1 * variance(sky, ""));
    EXPECT_LT(variance(sky + R"(, "intensity": 1e-5)", key), 1.1 * variance("", key));
}

TEST(TexturedLamp, IsSampledByItsTextureOnAnyShape) {
    const TempFolder folder;
    Random random(54);
    for (const std::string& shape :
         {unit_card, std::string(R"("type": "sphere")"), std::string(R"("type": "box", "size": 2)")}) {
        for (const int side : {16, 128}) {
            // It is lit in 1/256 of its texture, which on a sphere faces the floor.
            Image texture{side, side, {{"Y", std::vector<float>(side * side)}}};
            const int spot = side / 16, left = side * 3 / 4 - random.below(spot + 1),
                      top = side / 2 - random.below(spot + 1);
            for (int i = 0; i < spot * spot; ++i)
                texture.channels[0].values[(top + i / spot) * side + left + i % spot] = 1;
            write_image(folder / "spot.exr", texture);
            const std::string motion =
                side == 16 ? "" : R"(, "keyframes": [{"time": 0}, {"time": 1, "rotate": [5, 10, 20]}])";
            Scene scene = floor_under(
                fmt::format(
                    R"({{{}, "material": "lamp", "transform": {{"translate": [0, 0, 2], "scale": [1.5, -1, 1]{}}}}})",
                    shape, motion),
                fmt::format(R"("m": {{}}, "lamp": {{"albedo": 0, "emission": 1000, "emission_texture": "{}"}})",
                            (folder / "spot.exr").string()),
                4096);
            const double both = mean_of(render_scene(scene));
            Scene few = scene;
            few.settings.max_samples = shape.find("box") != std::string::npos ? 200 : 32;
            few.settings.width = few.settings.height = 8;
            const Image noisy = render_scene(few);
            EXPECT_LT(misplaced_share(values_of(noisy), std::vector<float>(64, static_cast<float>(both))), 0.1)
                << shape << side;

            scene.settings.light_strategy = LightStrategy::lights_only;
            EXPECT_NEAR(mean_of(render_scene(scene)) / both, 1, 0.01) << shape << side;
            scene.settings.light_strategy = LightStrategy::bsdf_only;
            scene.settings.max_samples = 32768;
            EXPECT_NEAR(mean_of(render_scene(scene)) / both, 1, 0.03) << shape << side;
        }
    }
}

TEST(LightChoice, GivesAFlashItsOwnSamplesAndNoOthers) {
    // For a sixteenth of the shutter, which stratified times find exactly, one light is 800 times the other.
    const std::string steady = R"({"type": "point", "transform": {"translate": [0, 0, 1]}}, )";
    const auto pulse = [](std::string_view key, std::string_view off, std::string_view on, std::string_view curve) {
        return fmt::format(
            R"("keyframes": [{{"time": 0, "{0}": {1}{3}}}, {{"time": 0.25, "{0}": {2}{3}}}, {{"time": 0.3125, "{0}": {1}}}])",
            key, off, on, curve);
    };
    const std::string hold = R"(, "curve": "hold")";
    for (const std::string& flash :
         {fmt::format(R"({{"type": "point", "intensity": {{{}}}, "transform": {{"translate": [0, 0, 1]}}}})",
                      pulse("value", "0", "800", hold)),
          fmt::format(R"({{"type": "point", "intensity": 800, "transform": {{"translate": [0, 0, 1], {}}}}})",
                      pulse("scale", "0", "1", hold)),
          fmt::format(
              R"({{"type": "point", "intensity": 800, "present": {{{}}}, "transform": {{"translate": [0, 0, 1]}}}})",
              pulse("value", "false", "true", ""))}) {
        const Scene scene = floor_under(steady + flash, R"("m": {})", 16);
        EXPECT_NEAR(pi * mean_of(render_scene(scene)), 51, 0.1) << flash;
        EXPECT_LT(variance_of(scene), 1e-3) << flash;
    }
}

}  // namespace
}  // namespace smear
