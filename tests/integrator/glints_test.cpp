#include <gtest/gtest.h>

#include "support/pictures.hpp"

namespace smear {
namespace {

/// A card under a green sky, each point of which mirrors a red light that is straight behind the camera.
Image glinting_card(std::string_view material, std::string_view light, int samples, std::string_view settings = "") {
    return render_text(fmt::format(
        R"({{"camera": {{"look_from": [0, 0, 1], "look_at": [0, 0, 0], "ortho_height": 0.01}}, {},
        "environment": {{"color": [0, 1, 0]}}, "materials": {{"card": {{{}}}}},
        "graph": [{{{}, "material": "card"}}, {{{}, "transform": {{"translate": [0, 0, 10], "rotate": [180, 0, 0]}}}}]}})",
        render_block(16, samples, settings), material, unit_card, light));
}

constexpr const char *small_lamp = R"("type": "area", "size": [0.2, 0.2], "radiance": [1000, 0, 0])",
                     *glass = R"("type": "dielectric")";

TEST(Glints, OnGlassAreFoundByEveryPixelAndAreAsBrightAsFresnelSays) {
    const Image image = glinting_card(glass, small_lamp, 16);
    EXPECT_NEAR(mean_of(image), 40, 0.5);
    for (const float value : values_of(image)) EXPECT_NEAR(value, 40, 12);
    EXPECT_NEAR(mean_of(image, "G"), 1, 0.03);
}

// A direct clamp turns the steering off, and this one cuts nothing.
TEST(Glints, AreCalmerAndChangeNoMean) {
    for (const char* material : {glass, R"("type": "principled", "roughness": 0, "transmission": 1)",
                                 R"("type": "principled", "clearcoat": 1, "clearcoat_roughness": 0)",
                                 R"("type": "dielectric", "thin_film_thickness": 200)"}) {
        for (const char* light : {small_lamp, R"("type": "sun", "irradiance": [1, 0, 0], "angle": 2)",
                                  R"("type": "point", "radius": 0.1, "intensity": [30, 0, 0])"}) {
            const Image steered = glinting_card(material, light, 16),
                        plain = glinting_card(material, light, 256, R"("clamp_direct": 1e6)");
            for (const char* channel : {"R", "G"})
                EXPECT_NEAR(mean_of(steered, channel) / mean_of(plain, channel), 1, 0.04) << material << light;
            EXPECT_GT(std::ranges::min(values_of(steered)), 0.6 * mean_of(plain)) << material << light;
        }
    }
}

TEST(Glints, LoseToADirectClampWhatTheyWouldWithoutSteering) {
    EXPECT_NEAR(mean_of(glinting_card(glass, small_lamp, 64, R"("clamp_direct": 10)")), 0.4, 0.04);
}

}  // namespace
}  // namespace smear
