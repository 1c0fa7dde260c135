#include <gtest/gtest.h>

#include "support/pictures.hpp"

namespace smear {
namespace {

/// A card, each point of which mirrors what is straight behind the camera.
Image card_among(std::string_view material, std::string_view environment, std::string_view nodes, int samples,
                 std::string_view settings = "") {
    return render_text(fmt::format(
        R"({{"camera": {{"look_from": [0, 0, 1], "look_at": [0, 0, 0], "ortho_height": 0.01}}, {}, "environment": {{{}}},
        "materials": {{"card": {{{}}}, "glow": {{"albedo": 0, "emission": [1000, 0, 0]}}}},
        "graph": [{{{}, "material": "card"}}{}]}})",
        render_block(16, samples, settings), environment, material, unit_card, nodes));
}

/// That is a red light, in a green sky.
Image glinting_card(std::string_view material, std::string_view light, int samples, std::string_view settings = "") {
    return card_among(
        material, R"("color": [0, 1, 0])",
        fmt::format(R"(, {{{}, "transform": {{"translate": [0, 0, 10], "rotate": [180, 0, 0]}}}})", light), samples,
        settings);
}

constexpr const char *small_lamp = R"("type": "area", "size": [0.2, 0.2], "radiance": [1000, 0, 0])",
                     *glowing_mesh = R"("type": "quad", "material": "glow",
                         "vertices": [[-0.1, -0.1, 0], [0.1, -0.1, 0], [0.1, 0.1, 0], [-0.1, 0.1, 0]])",
                     *no_light = R"("name": "unlit")", *glass = R"("type": "dielectric")",
                     *full_mirror = R"("type": "metal", "albedo": 1, "roughness": 0)";

TEST(Glints, OnGlassAreFoundByEveryPixelAndAreAsBrightAsFresnelSays) {
    const Image image = glinting_card(glass, small_lamp, 16);
    EXPECT_NEAR(mean_of(image), 40, 0.5);
    for (const float value : values_of(image)) EXPECT_NEAR(value, 40, 12);
    EXPECT_NEAR(mean_of(image, "G"), 1, 0.03);
}

// Nothing is steered toward a glowing mesh, and a mirror shows each light's radiance.
TEST(Glints, AreCalmerAndChangeNoMean) {
    const char* polished = R"("type": "principled", "roughness": 0)";
    for (const char* material : {glass, polished, R"("type": "principled", "roughness": 0, "transmission": 1)",
                                 R"("type": "principled", "clearcoat": 1, "clearcoat_roughness": 0)",
                                 R"("type": "dielectric", "thin_film_thickness": 200)"}) {
        const Image plain = glinting_card(material, glowing_mesh, 256), unlit = glinting_card(material, no_light, 256);
        for (const char* light : {small_lamp, R"("type": "sun", "irradiance": [1, 0, 0], "angle": 2)",
                                  R"("type": "point", "radius": 0.1, "intensity": [30, 0, 0])"}) {
            const Image steered = glinting_card(material, light, material == polished ? 256 : 16);
            const double red = mean_of(plain) * mean_of(glinting_card(full_mirror, light, 1)) / 1000;
            EXPECT_NEAR(mean_of(steered) / red, 1, 0.04) << material << light;
            EXPECT_NEAR(mean_of(steered, "G") / mean_of(unlit, "G"), 1, 0.04) << material << light;
            EXPECT_GT(std::ranges::min(values_of(steered)), 0.6 * red) << material << light;
        }
    }
}

// A sky that is given a vector keeps its sun in its map.
TEST(Glints, OfASkysSunAreFoundToo) {
    for (const char* sun : {R"("sun_disc": true)", R"("vector": {"node": "geometry"})"}) {
        const std::string sky =
            fmt::format(R"("color": {{"node": "sky", "up": "z", "sun_elevation": 1.5707, "sun_size": 0.05, {}}})", sun);
        const double expected = 0.04 * mean_of(card_among(full_mirror, sky, "", 1));
        const Image image = card_among(glass, sky, "", 16);
        EXPECT_NEAR(mean_of(image) / expected, 1, 0.03) << sun;
        EXPECT_GT(std::ranges::min(values_of(image)), 0.6 * expected) << sun;
    }
}

TEST(Glints, LoseToADirectClampWhatTheyWouldWithoutSteering) {
    EXPECT_NEAR(mean_of(glinting_card(glass, small_lamp, 16, R"("clamp_direct": 10)")), 0.4, 0.02);
}

TEST(Glints, LeaveWhatIsBehindThemClampedAsItWas) {
    const auto wall_behind_glass = [](const char* light) {
        const std::string nodes = fmt::format(
            R"(, {{{}, "transform": {{"translate": [0, 0, -20]}}}},
            {{{}, "transform": {{"translate": [0, 0, 10], "rotate": [180, 0, 0]}}}})",
            unit_card, light);
        return mean_of(card_among(glass, R"("color": [0, 10, 0])", nodes, 64, R"("clamp_indirect": 0.5)"), "G");
    };
    EXPECT_NEAR(wall_behind_glass(small_lamp) / wall_behind_glass(no_light), 1, 0.04);
}

}  // namespace
}  // namespace smear
