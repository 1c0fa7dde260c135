#include "smear/image_file.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

/// A white floor at z = 0, seen from just above it. The picture is `width` wide.
std::string floor_under(std::string_view things, double width, const std::string& render, std::string_view more = "") {
    return fmt::format(
        R"({{"camera": {{"look_from": [0, 0, 0.01], "look_at": [0, 0, 0], "ortho_height": {}, "shutter_close": 1}}, {}, {}
        "materials": {{"floor": {{"albedo": 0.1}}, "glass": {{"type": "dielectric"}}, "mirror": {{"type": "metal", "albedo": 1, "roughness": 0}},
                       "polished": {{"type": "principled", "albedo": 0.8, "metallic": 1, "roughness": 0.05}}, "lamp": {{"albedo": 0, "emission": 10}},
                       "ember": {{"albedo": 0, "emission": [1, 0, 0]}}}},
        "graph": [{{{}, "material": "floor"}}, {}]}})",
        width, render, more, unit_card, things);
}

double irradiance_of(double pixel) { return pixel * pi / 0.1; }

/// Few photons land in a small picture, so that one batch of 64 samples has a standard deviation of 1.4%.
constexpr int enough_batches = 16 * 64;

const std::string high_point = R"({"type": "point", "intensity": 1, "transform": {"translate": [0, 0, 3]}})";
const std::string glass_ball = R"({"type": "sphere", "material": "glass", "radius": 0.5, "center": [0, 0, 0.6]})";

TEST(Caustics, APointLightShinesThroughAPaneAsFromItsApparentDepth) {
    const std::string pane =
        R"({"type": "box", "material": "glass", "size": [2, 2, 0.9], "transform": {"translate": [0, 0, 1]}}, )";
    const double found = irradiance_of(mean_of(
        render_text(floor_under(pane + high_point, 0.3, render_block(8, enough_batches, R"("max_depth": 3)")))));
    EXPECT_NEAR(found * square(3 - 0.9 + 0.9 / 1.5) / square(0.96), 1, 0.02);
}

TEST(Caustics, ABallLensAgreesWithItsClosedForm) {
    const std::string sun =
        R"("environment": {"color": 0, "sun": {"direction": [0, 0, 1], "irradiance": 1, "angle": 0.1}},)";
    constexpr int side = 64, steps = 10000;
    const Image image = render_text(floor_under(glass_ball, 0.6, render_block(side, 64, R"("max_depth": 3)"), sun));
    for (const double radius : {0.18, 0.28}) {
        double found = 0, expected = 0;
        for (int i = 0; i < side * side; ++i) {
            const int row = i / side;
            if (std::hypot(i % side + 0.5 - side / 2.0, row + 0.5 - side / 2.0) * 0.6 / side < radius)
                found += irradiance_of(values_of(image)[i]) * square(0.6 / side);
        }
        // A ray that enters at that angle turns by twice its refraction, and stays as far from the centre as it was.
        for (int i = 0; i < steps; ++i) {
            const double sine = (i + 0.5) / steps, in = std::asin(sine), out = std::asin(sine / 1.5),
                         turn = 2 * (in - out);
            const double reflected =
                (square(std::sin(in - out) / std::sin(in + out)) + square(std::tan(in - out) / std::tan(in + out))) / 2;
            if (abs(0.5 * sine / std::cos(turn) - 0.6 * std::tan(turn)) < radius)
                expected += square(1 - reflected) * 2 * pi * 0.25 * sine / steps;
        }
        EXPECT_NEAR(found / expected, 1, 0.02) << radius;
    }
}

std::string beside_mirror(std::string_view light) {
    return fmt::format(
        R"({{{}, "material": "mirror", "transform": {{"translate": [1, 0, 1.5], "rotate": [0, 90, 0]}}}}, {})",
        unit_card, light);
}

TEST(Caustics, AMirrorAddsTheLightOfAPointLightsImage) {
    const auto under = [&](std::string_view more, int samples = 64) {
        return irradiance_of(
            mean_of(render_text(floor_under(beside_mirror(high_point), 0.3, render_block(8, samples, more)))));
    };
    for (const std::string_view on :
         {R"("max_depth": 2)", R"("max_depth": 2, "clamp_indirect": 10, "caustics": {"clamped": false})"})
        EXPECT_NEAR((under(on, enough_batches) - 1.0 / 9) / (3 / std::pow(13, 1.5)), 1, 0.02) << on;
    for (const std::string_view off : {R"("photons": false)", R"("caustics": {"reflective": false})",
                                       R"("clamp_indirect": 10)", R"("max_depth": 1)"})
        EXPECT_NEAR(under(off) * 9, 1, 0.01) << off;
}

TEST(Caustics, ALightThatIsNotMirroredGivesOnlyItsDirectLight) {
    for (const double radius : {0.0, 0.5}) {
        const std::string things = beside_mirror(fmt::format(
            R"({{"type": "point", "radius": {}, "mirrored": false, "transform": {{"translate": [0, 0, 3]}}}})",
            radius));
        EXPECT_NEAR(irradiance_of(mean_of(render_text(floor_under(things, 0.3, render_block(8, 256))))) * 9, 1, 0.01)
            << radius;
    }
}

/// The light that a mirror of one material throws onto a floor of another. The view is wide, so that many photons land
/// in it.
double mirrored_light(const std::string& floor, const std::string& mirror) {
    const auto with = [&](std::string_view more) {
        std::string scene = floor_under(
            fmt::format(
                R"({{{}, "material": "tried", "transform": {{"translate": [1, 0, 1.5], "rotate": [0, 90, 0]}}}}, {})",
                unit_card, high_point),
            1.8, render_block(32, 64, more));
        const std::string plain = R"({"albedo": 0.1})";
        return irradiance_of(
            mean_of(render_text(scene.replace(scene.find(plain), plain.size(), floor + R"(, "tried": )" + mirror))));
    };
    return with(R"("max_depth": 2)") - with(R"("max_depth": 2, "photons": false)");
}

const std::string plain_floor = R"({"albedo": 0.1})",
                  plain_mirror = R"({"type": "metal", "albedo": 1, "roughness": 0})";

TEST(Caustics, FallOnPartlyOpaqueSurfaces) {
    EXPECT_NEAR(
        mirrored_light(R"({"albedo": 0.1, "opacity": 0.5})", plain_mirror) / mirrored_light(plain_floor, plain_mirror),
        0.5, 0.02);
}

TEST(Caustics, ComeOffMetalThatOnlyATextureMakes) {
    const TempFolder folder;
    write_image(folder / "white.exr", Image{1, 1, {{"R", {1}}, {"G", {1}}, {"B", {1}}}});
    const std::string mirror =
        fmt::format(R"({{"type": "principled", "albedo": 1, "roughness": 0, "metallic_texture": "{}"}})",
                    (folder / "white.exr").string());
    EXPECT_NEAR(mirrored_light(plain_floor, mirror) / mirrored_light(plain_floor, plain_mirror), 1, 0.02);
}

/// A ball of glass and one of metal, by a small lamp.
std::string still_life(int samples, std::string_view more) {
    return floor_under(
        glass_ball + R"(, {"type": "sphere", "material": "polished", "radius": 0.3, "center": [0.8, 0, 0.4]},
        {"type": "sphere", "material": "lamp", "radius": 0.2, "center": [-0.5, 0, 3]})",
        1.2, render_block(16, samples, more));
}

TEST(Caustics, AgreeWithThoseThatPathsFindByChance) {
    const Image photons = render_text(still_life(512, R"("guiding": false)")),
                paths = render_text(still_life(16384, R"("guiding": false, "photons": false)"));
    EXPECT_NEAR(mean_of(photons) / mean_of(paths), 1, 0.02);
    EXPECT_FALSE(same_pixels(photons, render_text(still_life(512, R"("guiding": false, "photons": false)"))));
}

/// The floor under a glass ball, by a green point light and a red lamp.
Image under_two_lamps(std::string_view red, std::string_view more) {
    const std::string things =
        fmt::format(R"({}, {}, {{"type": "point", "intensity": [0, 1, 0], "transform": {{"translate": [0, 0, 1.5]}}}})",
                    glass_ball, red);
    return render_text(floor_under(things, 0.6, render_block(8, enough_batches, more)));
}

TEST(Caustics, OfDimLampsAreLeftToPaths) {
    for (const std::string_view dim :
         {R"({"type": "point", "radius": 0.7, "intensity": [1, 0, 0], "transform": {"translate": [1, 0, 2]}})",
          R"({"type": "sphere", "material": "ember", "radius": 0.7, "center": [1, 0, 2]})"}) {
        const Image photons = under_two_lamps(dim, ""), paths = under_two_lamps(dim, R"("photons": false)");
        EXPECT_GT(pixel_of(photons, 4, 4, "G"), 10 * pixel_of(paths, 4, 4, "G")) << dim;
        EXPECT_NEAR(pixel_of(photons, 4, 4) / pixel_of(paths, 4, 4), 1, 1e-4) << dim;
    }
}

TEST(Caustics, OfADimShadowlessLampCountOnce) {
    const std::string_view dim = R"({"type": "point", "radius": 0.7, "intensity": [1, 0, 0], "shadows": false,
                                     "transform": {"translate": [1, 0, 2]}})";
    EXPECT_NEAR(mean_of(under_two_lamps(dim, "")) / mean_of(under_two_lamps(dim, R"("photons": false)")), 1, 0.02);
}

TEST(Caustics, BlurWithWhatCastsThem) {
    const auto with = [](std::string_view transform) {
        return render_text(
            floor_under(fmt::format(R"({{"transform": {}, "children": [{}]}}, {})", transform, glass_ball, high_point),
                        2, render_block(32, 64)));
    };
    const Image
        still = with("{}"),
        moving =
            with(R"({"keyframes": [{"time": 0, "translate": [-0.4, 0, 0]}, {"time": 1, "translate": [0.4, 0, 0]}]})");
    EXPECT_NEAR(mean_of(moving) / mean_of(still), 1, 0.03);
    EXPECT_LT(pixel_of(moving, 16, 16), pixel_of(still, 16, 16) / 2);
    EXPECT_NEAR(pixel_of(moving, 11, 16) / pixel_of(moving, 16, 16), 1, 0.25);
}

TEST(Caustics, DoNotDependOnThreadsCropsOrSteps) {
    const Scene scene = load_scene_text(floor_under(glass_ball + ", " + high_point, 1, render_block(8, 80))).whole;
    const Image whole = Renderer(scene, 1).render({scene.settings}).image;
    Renderer renderer(scene, 2);
    renderer.start({scene.settings, 0, PixelRect{3, 4, 2, 1}});
    while (renderer.step(50)) continue;
    EXPECT_EQ(pixel_of(renderer.snapshot().image, 1, 0), pixel_of(whole, 4, 4));
    const auto part = [&](int first, int last) {
        return pixel_of(renderer.render({scene.settings, 0, {}, SampleRange{first, last}}).image, 4, 4);
    };
    EXPECT_NEAR((part(0, 39) + part(40, 79)) / 2 / pixel_of(whole, 4, 4), 1, 1e-5);
}

}  // namespace
}  // namespace smear
