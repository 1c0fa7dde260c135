#include "support/pictures.hpp"

namespace smear {
namespace {

/// The mean within a ball that glows with 1 and has this surface.
double mean_within_ball(std::string_view surface, std::string_view settings, std::string_view channel = "R") {
    return mean_of(
        render_text(fmt::format(
            R"({{{}}}, {}, "materials": {{"m": {{{}}}}}, "graph": [{{"type": "sphere", "radius": 3, "material": "m"}}]}})",
            flat_camera, render_block(8, 256, settings), surface)),
        channel);
}

TEST(PathLimits, CountEachKindOfScatteringApart) {
    const std::string_view matte = R"("emission": 1, "albedo": 0.5)",
                           mirror = R"("emission": 1, "albedo": 0.5, "type": "metal")";
    EXPECT_NEAR(mean_within_ball(matte, R"("max_depths": {"diffuse": 2, "glossy": 1})"), 1.75, 0.01);
    EXPECT_NEAR(mean_within_ball(mirror, R"("max_depths": {"diffuse": 2, "glossy": 1})"), 1.5, 0.01);
}

/// `count` sheets, from the height `first` up.
std::string black_sheets(int count, double first) {
    std::string nodes;
    for (int i = 0; i < count; ++i) {
        nodes += fmt::format(R"(, {{{}, "material": "sheet", "transform": {{"scale": 9, "translate": [0, 0, {}]}}}})",
                             unit_card, first + 0.1 * i);
    }
    return nodes;
}

TEST(PathLimits, ShareTheTransparentLayersBetweenAPathAndItsShadowRay) {
    const auto floor_under = [](int before_camera, int behind_it) {
        return mean_of(render_text(fmt::format(
            R"({{{}}}, {}, "materials": {{"sheet": {{"albedo": 0, "opacity": 0.5}}, "floor": {{"albedo": 1, "emission": 0.1}}}},
            "graph": [{{"type": "sun", "irradiance": 3.14159, "transform": {{"rotate": [180, 0, 0]}}}}, {{{}, "material": "floor"}}{}{}]}})",
            flat_camera, render_block(8, 256, R"("max_depths": {"transparent": 3})"), unit_card,
            black_sheets(before_camera, 0.1), black_sheets(behind_it, 2))));
    };
    EXPECT_NEAR(floor_under(0, 3), 0.1 + 0.125, 0.002);
    EXPECT_NEAR(floor_under(0, 4), 0.1, 0.002);
    EXPECT_NEAR(floor_under(1, 1), 0.5 * (0.1 + 0.25), 0.002);
    EXPECT_NEAR(floor_under(1, 2), 0.5 * 0.1, 0.002);
    EXPECT_NEAR(floor_under(3, 0), 0.125 * 0.1, 0.001);
    EXPECT_EQ(floor_under(4, 0), 0);
}

TEST(FastGi, EndsPathsAtTheEnvironmentOrAtWhatIsNear) {
    const auto mean_with = [](std::string_view fast_gi) {
        return mean_of(render_text(fmt::format(
            R"({{{}}}, {}, "environment": {{"color": 1}}, "materials": {{"m": {{"emission": 1, "albedo": 0.5}}}},
            "graph": [{{"type": "sphere", "radius": 3, "material": "m"}}]}})",
            flat_camera, render_block(8, 256, fmt::format(R"("fast_gi": {{{}}})", fast_gi)))));
    };
    EXPECT_NEAR(mean_with(R"("depth": 2)"), 1.75, 0.01);
    EXPECT_NEAR(mean_with(R"("depth": 0)"), 2, 0.02);
    // A chord is shorter than the radius for a quarter of the rays. Light samples of the ball still go any distance.
    EXPECT_NEAR(mean_with(R"("distance": 3, "factor": 5)") - mean_with(R"("distance": 3, "factor": 1)"), 0.5 * 0.75 * 4,
                0.03);
}

TEST(PathLimits, ClampByTheLargestChannelOrTheMeanAndThenGain) {
    const std::string_view lamp = R"("emission": [6, 0, 0], "albedo": 0)";
    EXPECT_NEAR(mean_within_ball(lamp, R"("clamp_direct": 1)"), 1, 1e-5);
    EXPECT_NEAR(mean_within_ball(lamp, R"("clamp_direct": 1, "clamp_by": "mean", "gain": 0.5)"), 1.5, 1e-5);
    EXPECT_NEAR(mean_within_ball(lamp, R"("clamp_indirect": 1)"), 6, 1e-5);
}

TEST(PathLimits, TakeFromAMatteSurfaceOnlyTheCausticsThatAreOff) {
    // A white card looks up at a ball of the material, which is all around it and under a white sky.
    const auto mean_under = [](std::string_view surface, std::string_view caustics) {
        return mean_of(render_text(
            fmt::format(R"({{{}}}, {}, "environment": {{"color": 1}}, "materials": {{"white": {{}}, "m": {{{}}}}},
            "graph": [{{{}, "material": "white"}}, {{"type": "sphere", "radius": 100, "material": "m"}}]}})",
                        flat_camera, render_block(4, 256, fmt::format(R"("caustics": {{"{}": false}})", caustics)),
                        surface, unit_card)));
    };
    EXPECT_LT(mean_under(R"("type": "dielectric")", "refractive"), 0.01);
    EXPECT_NEAR(mean_under(R"("type": "dielectric")", "reflective"), 0.96, 0.01);
    EXPECT_NEAR(mean_under(R"("type": "metal", "emission": 1)", "reflective"), 1, 0.02);
}

// A disc of radius r gives I / (d² + r²) at a distance d on its axis.
TEST(SoftFalloff, IsThatOfADiscByLightSamplesAndByBsdfSamples) {
    for (const double distance : {0.2, 1.0, 4.0}) {
        Scene scene =
            load_scene_text(
                fmt::format(
                    R"({{"camera": {{"look_from": [0, 0, 9], "look_at": [0, 0, 0], "vfov": 0.01}}, {}, "graph": [{{{}}},
            {{"type": "point", "radius": 1, "soft_falloff": true, "transform": {{"translate": [0, 0, {}]}}}}]}})",
                    render_block(2, 4096), unit_card, distance))
                .whole;
        for (const LightStrategy strategy : {LightStrategy::mis, LightStrategy::bsdf_only}) {
            scene.settings.light_strategy = strategy;
            EXPECT_NEAR(mean_of(render_scene(scene)) * 2 * pi * (square(distance) + 1), 1, 0.03) << distance;
        }
    }
}

TEST(ExactFresnel, ReflectsAsFresnelSaysAndLosesNoLight) {
    const auto mean_at = [](double degrees, std::string_view surface) {
        return mean_of(render_text(fmt::format(
            R"({{"camera": {{"look_from": [0, {}, {}], "look_at": [0, 0, 0], "vfov": 0.1}}, {}, "environment": {{"color": 1}},
            "materials": {{"m": {{"type": "principled", "model": "blender", {}}}}}, "graph": [{{{}, "material": "m"}}]}})",
            std::sin(radians(degrees)), std::cos(radians(degrees)), render_block(2, 4096), surface, unit_card)));
    };
    // At Brewster's angle only one polarisation is reflected.
    EXPECT_NEAR(mean_at(std::atan(1.5) * 180 / pi, R"("albedo": 0, "roughness": 0)"), square(1.25 / 3.25) / 2, 1e-3);
    for (const double degrees : {10, 60, 85}) {
        for (const std::string_view surface :
             {R"("roughness": 0.2)", R"("roughness": 0.8, "specular": 0.3)", R"("specular": 0)", R"("metallic": 0.5)"})
            EXPECT_NEAR(mean_at(degrees, surface), 1, 0.01) << degrees << surface;
    }
}

// At a roughness of 1, GGX reflects 1 - c ln(1 + 1 / c) with height-correlated shadowing, and 2 (1 - ln 2) / (1 + c)
// with separable shadowing, where c is the view's cosine.
TEST(Shadowing, IsHeightCorrelatedInBlendersModel) {
    constexpr double cosine = 0.25;
    const auto mean_of_metal = [](std::string_view keys) {
        return mean_of(render_text(fmt::format(
            R"({{"camera": {{"look_from": [0, {}, {}], "look_at": [0, 0, 0], "vfov": 0.1}}, {}, "environment": {{"color": 1}}, "materials":
            {{"m": {{"type": "metal", "roughness": 1, "energy_compensation": false{}}}}}, "graph": [{{{}, "material": "m"}}]}})",
            sqrt(1 - square(cosine)), double{cosine}, render_block(2, 4096), keys, unit_card)));
    };
    EXPECT_NEAR(mean_of_metal(""), 2 * (1 - std::log(2)) / (1 + cosine), 0.005);
    for (const std::string_view keys : {R"(, "model": "blender")", R"(, "model": "blender", "anisotropy": 0.001)"})
        EXPECT_NEAR(mean_of_metal(keys), 1 - cosine * std::log(1 + 1 / cosine), 0.005) << keys;
}

TEST(Environment, WithZUpIsTheSamePictureTurned) {
    const auto render = [](std::string_view up, std::string_view camera) {
        return render_text(fmt::format(R"({{"camera": {{"look_at": [0, 0, 0], {}}}, {}, "graph": [{{"type": "sphere"}}],
            "environment": {{"file": "{}/assets/sky.exr", "rotate": 40, "up": "{}"}}}})",
                                       camera, render_block(8, 512), SMEAR_SOURCE_DIR, up));
    };
    EXPECT_LT(misplaced_share(values_of(render("z", R"("look_from": [1, -1.5, 0.5], "vup": [0, 0, 1])")),
                              values_of(render("y", R"("look_from": [1, 0.5, 1.5])"))),
              0.02);
}

}  // namespace
}  // namespace smear
