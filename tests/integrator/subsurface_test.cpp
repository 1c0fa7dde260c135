#include <gtest/gtest.h>

#include "support/pictures.hpp"

namespace smear {
namespace {

/// That node under a white sky, seen from close by. Its material is "m", which has those keys.
Image scattering_under_white(std::string_view node, std::string_view keys) {
    return render_text(fmt::format(
        R"({{"camera": {{"look_from": [0, 0, 6], "look_at": [0, 0, 0], "vfov": 4}}, {}, "environment": {{"color": 1}},
        "animation": {{"end": 1, "fps": 1}}, "graph": [{{{}, "material": "m"}}],
        "materials": {{"m": {{"type": "principled", "specular": 0, "subsurface": 1, {}}}}}}})",
        render_block(8, 256), node, keys));
}

TEST(Subsurface, GivesBackItsAlbedoAtRestAndInMotion) {
    for (
        const char* node :
        {R"("type": "box", "size": 2)", R"("type": "sphere")",
         R"("type": "box", "size": 2, "transform": {"keyframes": [{"time": 0}, {"time": 1, "translate": [0, 0, 2], "rotate": [0, 0, 300]}]})"}) {
        for (const char* anisotropy : {"0", "0.5"}) {
            const Image image = scattering_under_white(
                node,
                fmt::format(R"("albedo": [0.85, 0.5, 0.15], "subsurface_scale": 0.005, "subsurface_anisotropy": {})",
                            anisotropy));
            EXPECT_NEAR(mean_of(image, "R"), 0.85, 0.02) << node << anisotropy;
            EXPECT_NEAR(mean_of(image, "G"), 0.5, 0.02) << node << anisotropy;
            EXPECT_NEAR(mean_of(image, "B"), 0.15, 0.02) << node << anisotropy;
        }
    }
}

TEST(Subsurface, ThatIsWhiteVanishesOnAnyShape) {
    const std::string figure =
        R"("type": "gltf", "auto_fit": true, "file": ")" SMEAR_SOURCE_DIR R"(/assets/character.glb")";
    for (const std::string& node : {figure, std::string(R"("type": "sphere", "radius": 0.2)")}) {
        for (const char* method : {"diffuse", "refracted", "skin"}) {
            const Image image = scattering_under_white(
                node, fmt::format(R"("subsurface_scale": 0.1, "subsurface_method": "{}")", method));
            for (const char* channel : {"R", "G", "B"}) EXPECT_NEAR(mean_of(image, channel), 1, 0.03) << node << method;
        }
    }
}

TEST(Subsurface, CarriesRedLightThroughAThinSlab) {
    const Image image = render_text(fmt::format(
        R"({{{}}}, {}, "materials": {{"m": {{"type": "principled", "albedo": 0.8, "subsurface": 1}}}},
        "environment": {{"sun": {{"direction": [0, 0, -1], "irradiance": 3}}}},
        "graph": [{{"type": "box", "size": [9, 9, 0.1], "material": "m"}}]}})",
        flat_camera, render_block(8, 64)));
    EXPECT_GT(mean_of(image, "R"), 0.3);
    EXPECT_LT(mean_of(image, "B"), mean_of(image, "R") / 5);
}

TEST(Dispersion, BendsEachColourThroughAPrismAsCauchySays) {
    // A ray enters a wedge head on, and leaves toward a sky that is white beyond one angle and black before it.
    const auto seen_beyond = [](double microns) {
        constexpr double apex = radians(30);
        const double slope = 0.6 / 20 / (1 / square(0.48613) - 1 / square(0.65627)),
                     index = 1.6 + slope * (1 / square(microns) - 1 / square(0.58756)),
                     bend = std::asin(index * std::sin(apex)) - apex;
        return render_text(fmt::format(
            R"({{"camera": {{"look_from": [0, 0, 5], "look_at": [0, 0, 0], "vfov": 0.001}}, {},
            "materials": {{"m": {{"type": "dielectric", "ior": 1.6, "dispersion": 1, "reflection": false}}}},
            "environment": {{"color": {{"node": "math", "operation": "greater_than", "b": {},
                "a": {{"node": "separate_xyz", "output": "x", "vector": {{"node": "geometry"}}}}}}}},
            "graph": [{{{}, "material": "m", "transform": {{"translate": [0, 0, 1]}}}},
                      {{{}, "material": "m", "transform": {{"rotate": [0, 210, 0]}}}}]}})",
            render_block(4, 256), std::sin(bend), unit_card, unit_card));
    };
    const Image all = seen_beyond(0.75), blue = seen_beyond(0.5), cyan = seen_beyond(0.58), none = seen_beyond(0.37);
    EXPECT_GT(mean_of(all, "R"), 0.85);
    EXPECT_LT(mean_of(none, "B"), 0.01);
    EXPECT_GT(mean_of(blue, "B"), 0.85 * mean_of(all, "B"));
    EXPECT_LT(mean_of(blue, "G"), 0.2 * mean_of(all, "G"));
    EXPECT_GT(mean_of(cyan, "G"), 0.85 * mean_of(all, "G"));
    EXPECT_LT(mean_of(cyan, "R"), 0.2 * mean_of(all, "R"));
}

}  // namespace
}  // namespace smear
