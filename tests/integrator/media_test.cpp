#include <gtest/gtest.h>

#include "support/grids.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

constexpr std::array<const char*, 3> rgb{"R", "G", "B"};

/// A narrow view down the z axis from z = 5, of nodes that may be filled with the medium "m".
struct MediumShot {
    std::string medium;
    std::string nodes;
    std::string more = R"("environment": {"color": 1})";
    std::string render = R"("max_depth": 1)";
    int samples = 512;
    double vfov = 0.01;

    [[nodiscard]] std::string text() const {
        return fmt::format(
            R"({{"camera": {{"look_from": [0, 0, 5], "look_at": [0, 0, 0], "vfov": {}, "shutter_close": 1}}, {},
            "media": {{"m": {}}}, "graph": [{}], {}}})",
            vfov, render_block(6, samples, render), medium, nodes, more);
    }
    [[nodiscard]] Image image() const { return render_text(text()); }
};

std::string filled(const std::string& shape) { return "{" + shape + R"(, "material": "null", "inside_medium": "m"})"; }
const std::string filled_ball = filled(R"("type": "sphere", "radius": 1)");
const std::string coloured_ink = R"({"sigma_a": [0.1, 0.5, 1.2]})";
constexpr std::array<double, 3> ink_sigmas{0.1, 0.5, 1.2};

TEST(Media, FollowBeersLawInEachChannelThroughAnyShape) {
    const std::vector<std::pair<std::string, double>> cases{
        {filled_ball, 2},
        {filled(R"("type": "box", "size": [1, 1, 3], "transform": {"scale": [-1, 1, 0.5]})"), 1.5},
        {filled(
             R"("type": "cylinder", "height": 0.7, "transform": {"translate": [0.1, 0.05, 0], "rotate": [90, 0, 0]})"),
         0.7},
        // The camera starts inside.
        {filled(R"("type": "sphere", "radius": 1, "center": [0, 0, 4.5])"), 1.5},
        // They add up.
        {filled_ball + "," + filled(R"("type": "sphere", "radius": 0.5, "center": [0, 0, 1])"), 3},
        {filled(R"("type": "sphere", "radius": 1, "visible": false)"), 0}};
    for (const auto& [nodes, length] : cases) {
        const Image image = MediumShot{.medium = coloured_ink, .nodes = nodes, .samples = 8192}.image();
        for (int c = 0; c < 3; ++c)
            EXPECT_NEAR(mean_of(image, rgb[c]), std::exp(-ink_sigmas[c] * length), 0.004) << nodes;
    }
}

TEST(Media, AreMetOnlyByTheRaysThatTheirShapeIsVisibleTo) {
    // The ball is beside the view, on the way from the card to a point light or to a part of the sky.
    const auto card_under = [](std::string_view light, std::string_view sky, std::string_view kinds) {
        const std::string ball =
            filled(fmt::format(R"("type": "sphere", "radius": 1, "center": [1.1, 0, 1.1], "visible_to": [{}])", kinds));
        return mean_of(MediumShot{R"({"sigma_a": 9})", fmt::format("{{{}}}, {}{}", unit_card, ball, light),
                                  fmt::format(R"("environment": {{"color": {}}})", sky)}
                           .image());
    };
    const std::string_view lamp = R"(, {"type": "point", "intensity": 9, "transform": {"translate": [3, 0, 3]}})";
    EXPECT_LT(card_under(lamp, "0", R"("shadow")"), 1e-4);
    EXPECT_NEAR(card_under(lamp, "0", R"("camera", "diffuse")") / card_under("", "1", ""), std::sqrt(0.5) / 2 / pi,
                1e-3);
    EXPECT_LT(card_under("", "1", R"("diffuse")"), 0.8 * card_under("", "1", ""));
    EXPECT_EQ(card_under("", "1", R"("camera", "glossy", "shadow")"), card_under("", "1", ""));
}

TEST(Media, DimTheLightOfLampsHoweverItIsFound) {
    for (const LightStrategy strategy : {LightStrategy::lights_only, LightStrategy::bsdf_only, LightStrategy{}}) {
        // The lamp is at the centre of the ball, so its light crosses about the radius.
        const auto floor_under = [&](const std::string& medium) {
            Scene scene =
                load_scene_text(
                    MediumShot{
                        medium,
                        fmt::format(R"({{{}}}, {}, {{"type": "point", "intensity": 9, "radius": 0.5,
                "transform": {{"translate": [1.3, 0, 1.3]}}}})",
                                    unit_card, filled(R"("type": "sphere", "radius": 1.2, "center": [1.3, 0, 1.3])")),
                        R"("environment": {"color": 0})", R"("max_depth": 1)", 1024}
                        .text())
                    .whole;
            scene.settings.light_strategy = strategy;
            return render_scene(scene);
        };
        const double length = -std::log(mean_of(floor_under(R"({"sigma_a": 0.5})")) / mean_of(floor_under("{}"))) / 0.5;
        // The mean over the lamp's disc of sqrt(1.2^2 - r^2) - sqrt(0.5^2 - r^2).
        EXPECT_NEAR(length, 0.812, 0.015);
    }
}

TEST(Media, AScatteringBallVanishesUnderAWhiteSky) {
    for (const char* material : {"null", "glass"}) {
        for (const char* medium : {R"({"sigma_s": 2, "g": 0.6})", R"({"sigma_s": [0.3, 1, 2], "g": -0.3})"}) {
            const Image image =
                MediumShot{medium,
                           fmt::format(R"({{"type": "sphere", "material": "{}", "inside_medium": "m"}})", material),
                           R"("environment": {"color": 1}, "materials": {"glass": {"type": "dielectric", "ior": 1.2}})",
                           R"("max_depth": 200)",
                           512,
                           15}
                    .image();
            for (const char* channel : rgb) EXPECT_NEAR(mean_of(image, channel), 1, 0.015) << material << medium;
        }
    }
}

TEST(Media, ASlabGlowsByItsEmissionAndItsDepth) {
    const Image image = MediumShot{R"({"sigma_a": [0, 0.5, 3], "emission": [1, 2, 3]})",
                                   filled(R"("type": "box", "size": 2, "transform": {"translate": [0.3, 0, 0]})"),
                                   R"("environment": {"color": 0})"}
                            .image();
    EXPECT_NEAR(mean_of(image, "R"), 2, 0.002);
    EXPECT_NEAR(mean_of(image, "G"), 2 * (1 - std::exp(-1)) / 0.5, 0.003);
    EXPECT_NEAR(mean_of(image, "B"), 1 - std::exp(-6), 0.003);
}

TEST(Media, ScatterALampOnceAsTheIntegralSays) {
    Random random(61);
    for (int trial = 0; trial < 8; ++trial) {
        const Vec3d place = random.point(1.5), turn{90.0 * (place.y > 0 ? 1 : -1), 0, 0},
                    axis = Quat::from_euler(turn).rotate({0, 0, 1});
        const double g = random.between(-0.7, 0.7), sigma_s = random.between(0.05, 0.4),
                     outer = trial % 2 == 0 ? 180 : 70;
        double expected = 0;
        for (int i = 0; i < 4000; ++i) {
            const double along = (i + 0.5) / 400;
            const Vec3d gap = place - Vec3d{0, 0, 5 - along};
            const double phase = (1 - g * g) / (4 * pi * std::pow(1 + g * g + 2 * g * normalize(gap).z, 1.5));
            if (-dot(normalize(gap), axis) > std::cos(radians(outer)))
                expected +=
                    7 * sigma_s * phase * std::exp(-(sigma_s + 0.1) * (along + length(gap))) / dot(gap, gap) / 400;
        }
        // The atmosphere reaches from the camera to the far side of this.
        const std::string room = R"({"type": "box", "size": 10, "material": "null"})";
        const Image image =
            MediumShot{
                fmt::format(R"({{"sigma_s": {}, "sigma_a": 0.1, "g": {}}})", sigma_s, g),
                fmt::format(
                    R"({}, {{"type": "spot", "intensity": 7, "inner_angle": {}, "outer_angle": {}, "transform": {{"translate": {}, "rotate": {}}}}})",
                    room, outer, outer, json_of(place), json_of(turn)),
                R"("atmosphere": "m")", R"("max_depth": 1)", 128}
                .image();
        EXPECT_NEAR(mean_of(image), expected, 0.005 * expected) << trial;
    }
}

/// Its `medium` has no file, and gets this grid.
Image with_grid(const MediumShot& shot, std::shared_ptr<const GridSequence> grid,
                Volume::Extent extent = Volume::Extent::objects) {
    Scene scene = load_scene_text(shot.text()).whole;
    scene.media[0].grid = std::move(grid);
    scene.volumes[0].grid_node = scene.objects[0].node;
    scene.volumes[0].extent = extent;
    return render_scene(scene);
}

TEST(Media, AGridOfConstantDensityEqualsTheHomogeneousMediumUnderEveryLight) {
    for (
        const char* light :
        {R"({"type": "area", "radiance": 9, "size": [2, 2], "transform": {"translate": [0, 2, 0], "rotate": [90, 0, 0]}})",
         R"({"type": "sphere", "material": "lamp", "center": [0.3, 0, 0], "radius": 0.3}, {"type": "point", "intensity": 5, "transform": {"translate": [2, 0, 0]}})"}) {
        MediumShot shot{
            R"({"sigma_s": [0.5, 1, 2], "sigma_a": 0.2, "g": 0.4, "emission": 0.1})",
            filled_ball + "," + light,
            R"("environment": {"color": 0.1, "sun": {"direction": [1, 1, 0], "irradiance": 2, "angle": 30}}, "materials": {"lamp": {"emission": 3}})",
            R"("max_depth": 6)",
            2048,
            20};
        const Image plain = shot.image(),
                    tracked = with_grid(shot, sequence_of({grid_of(2, 0.2, [](const Vec3i&) { return 1; })}));
        for (const char* channel : rgb)
            EXPECT_NEAR(mean_of(tracked, channel) / mean_of(plain, channel), 1, 0.02) << light;
    }
}

TEST(Media, ThatMoveOrAreKeyedEqualTheMeanOfTheirSharpFrames) {
    const auto mean_over_shutter = [](const auto& depth_at) {
        double sum = 0;
        for (int i = 0; i < 1000; ++i) sum += std::exp(-depth_at((i + 0.5) / 1000)) / 1000;
        return sum;
    };
    const std::string drifting = R"("transform": {"keyframes": [{"time": 0}, {"time": 1, "translate": [2, 0, 0]}]})";
    const MediumShot moving{R"({"sigma_a": 1})", filled(R"("type": "sphere", "radius": 1, )" + drifting)};
    EXPECT_NEAR(mean_of(moving.image()), mean_over_shutter([](double t) { return 2 * sqrt(max(1 - 4 * t * t, 0.0)); }),
                0.005);
    const MediumShot keyed{R"({"sigma_a": {"keyframes": [{"time": 0, "value": 0}, {"time": 1, "value": 2}]}})",
                           filled_ball};
    EXPECT_NEAR(mean_of(keyed.image()), mean_over_shutter([](double t) { return 4 * t; }), 0.005);
    const MediumShot brief{
        R"({"sigma_a": 1})",
        filled(
            R"("type": "sphere", "present": {"keyframes": [{"time": 0, "value": true}, {"time": 0.25, "value": false}]})")};
    EXPECT_NEAR(mean_of(brief.image()), 0.75 + 0.25 * std::exp(-2), 0.005);

    // It is 6.4 deep, and its density grows along x from 0.155 at its centre.
    const RawGrid ramp = grid_of(4, 0.2, [](const Vec3i& p) { return 0.01 * p.x; });
    const auto depth_at = [](double t) { return 6.4 * (0.155 - 0.1 * t); };
    constexpr Volume::Extent open = Volume::Extent::grid;
    EXPECT_NEAR(mean_of(with_grid(moving, sequence_of({ramp}), open)), mean_over_shutter(depth_at), 0.008);
    EXPECT_NEAR(mean_of(with_grid(brief, sequence_of({ramp}), open)), 0.75 + 0.25 * std::exp(-depth_at(0)), 0.008);
    const MediumShot still{R"({"sigma_a": 1})", filled_ball};
    const RawGrid wind = grid_of(2, 0.6, [](const Vec3i&) { return Vec3d{2, 0, 0}; });
    EXPECT_NEAR(mean_of(with_grid(still, sequence_of({ramp}, wind), open)), mean_over_shutter(depth_at), 0.008);
    EXPECT_NEAR(mean_of(with_grid(still, sequence_of({ramp, grid_of(1, 1, [](const Vec3i&) { return 0; })}), open)),
                0.5 + 0.5 * std::exp(-depth_at(0)), 0.008);
}

TEST(Media, AreLitAlikeBeforeAndWithinPanesAndTintedGlass) {
    const std::string glow = R"({"emission": 1})", dark = R"("environment": {"color": 0}, "materials": {
        "pane": {"type": "dielectric", "thin": true, "albedo": 0.2}, "tinted": {"type": "dielectric", "ior": 1, "attenuation_color": 0.5}})";
    const std::string pane =
        fmt::format(R"(, {{{}, "material": "pane", "transform": {{"translate": [0.2, 0, -2]}}}})", unit_card);
    EXPECT_NEAR(mean_of(MediumShot{glow, filled_ball + pane, dark, R"("max_depth": 0)"}.image()), 2, 0.002);
    const MediumShot tinted{glow, R"({"type": "sphere", "material": "tinted", "inside_medium": "m"})", dark};
    EXPECT_NEAR(mean_of(tinted.image()), 0.75 / std::log(2), 0.005);
}

TEST(Media, ShowInAlphaAndDeepSamplesButNotInLabels) {
    const MediumShot shot{R"({"sigma_s": 0.5, "emission": 0.2})",
                          filled_ball + R"(, {"type": "point", "intensity": 9, "transform": {"translate": [0, 2, 0]}})",
                          R"("environment": {"color": 1})",
                          R"("transparent_background": true, "enable_deep": true, "passes": ["depth", "id"])"};
    const Scene scene = load_scene_text(shot.text()).whole;
    const RenderedFrame frame = Renderer(scene, 1).render({scene.settings, 0});
    EXPECT_NEAR(mean_of(frame.image, "A"), 1 - std::exp(-1), 0.003);
    EXPECT_EQ(mean_of(frame.image, "id"), 0);
    EXPECT_GT(mean_of(frame.image, "Z"), 1e9);
    double color = 0, clear = 1, clear_at_centre = 1;
    for (const DeepSample& sample : std::span(frame.deep->samples).first(frame.deep->first_sample[1])) {
        EXPECT_TRUE(sample.z > 3.99 && sample.z_back < 6.01);
        color += clear * sample.color.x;
        clear *= 1 - sample.alpha;
        if (sample.z + sample.z_back < 10) clear_at_centre = clear;
    }
    EXPECT_NEAR(color, pixel_of(frame.image, 0, 0), 1e-4);
    EXPECT_NEAR(1 - clear, pixel_of(frame.image, 0, 0, "A"), 1e-4);
    EXPECT_NEAR(clear_at_centre, std::exp(-0.5), 0.05);
}

TEST(Media, GivePixelsThatDoNotDependOnTilesOrThreads) {
    Scene scene = load_scene(SMEAR_SOURCE_DIR "/scenes/beam.json", std::nullopt).whole;
    scene.settings.width = scene.settings.height = 12;
    const Image first = render_scene(scene);
    scene.settings.tile_size = 5;
    scene.settings.threads = 1;
    EXPECT_TRUE(same_pixels(first, render_scene(scene)));
}

TEST(Lights, BeforeAPaneCountOnceWhenFoundByABsdfSample) {
    for (const char* behind : {R"("type": "dielectric", "thin": true)", R"("opacity": 0.5, "albedo": 0)"}) {
        Scene scene =
            load_scene_text(
                MediumShot{
                    "{}",
                    fmt::format(
                        R"({{{0}}}, {{{0}, "material": "p", "transform": {{"translate": [0, 0, 7], "scale": 99}}}},
            {{"type": "area", "radiance": 1, "size": [500, 500], "transform": {{"translate": [0, 0, 6], "rotate": [180, 0, 0]}}}})",
                        unit_card),
                    fmt::format(R"("materials": {{"p": {{{}}}}})", behind)}
                    .text())
                .whole;
        scene.settings.light_strategy = LightStrategy::bsdf_only;
        EXPECT_NEAR(mean_of(render_scene(scene)), 0.5, 0.003) << behind;
    }
}

}  // namespace
}  // namespace smear
