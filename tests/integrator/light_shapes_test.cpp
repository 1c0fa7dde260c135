#include <gtest/gtest.h>

#include "base/text.hpp"
#include "support/messages.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

/// The irradiance at a point of the plane z = 0 from those nodes, which "lamp" puts at z = 1, shining down.
double irradiance_from(std::string_view lamp, Vec2<double> at = {}, std::string_view others = "",
                       std::string_view floor = "", std::string_view environment = "") {
    return pi * mean_of(render_text(fmt::format(
                    R"({{"camera": {{"look_from": [{0}, {1}, 0.1], "look_at": [{0}, {1}, 0], "vfov": 0.1}}, {2},
        "materials": {{"white": {{}}, "black": {{"albedo": 0}}}}, "environment": {{{6}}},
        "graph": [{{{7}, "material": "white", "transform": {{"scale": 9}} {5}}} {4},
        {{{3}, "name": "lamp", "transform": {{"translate": [0, 0, 1], "rotate": [0, 180, 0]}}}}]}})",
                    at.x, at.y, render_block(4, 256), lamp, others, floor, environment, unit_card)));
}

std::string black_blind(std::string_view keys = "") {
    return fmt::format(R"(, {{{}, "material": "black", "transform": {{"translate": [0, 0, 0.5]}} {}}})", unit_card,
                       keys);
}

TEST(LightShapes, GiveTheIrradianceOfTheirFormulas) {
    EXPECT_NEAR(irradiance_from(R"("type": "area", "shape": "ellipse", "size": [2, 2])"), pi / 2, 0.01);
    EXPECT_NEAR(irradiance_from(R"("type": "sun", "irradiance": 2, "angle": 1)", {5, 3}), 2, 0.01);
    // A narrow spread keeps the power, so all of it falls straight below.
    const char* narrow = R"("type": "area", "size": [1, 1], "spread": 30)";
    EXPECT_NEAR(irradiance_from(narrow), pi, 0.1);
    EXPECT_EQ(irradiance_from(narrow, {0.8, 0}), 0);
    const char* oval = R"("type": "spot", "inner_angle": 20, "outer_angle": 20, "stretch": [3, 1])";
    EXPECT_NEAR(irradiance_from(oval, {1, 0}), std::pow(2, -1.5), 0.005);
    EXPECT_EQ(irradiance_from(oval, {0, 0.5}), 0);
}

TEST(LightShapes, AreTheSameStillAsWhenTheyCreep) {
    const auto lit_by = [](std::string_view lamps, double step) {
        return render_text(fmt::format(
            R"({{{}, "shutter_close": 1}}, {}, "graph": [{{{}}}, {{"children": [{}],
            "transform": {{"rotate": [10, 170, 0], "keyframes": [{{"time": 0, "translate": [0, 0, 0.5]}}, {{"time": 1, "translate": [{}, 0, 0.5]}}]}}}}]}})",
            flat_camera, render_block(8, 256), unit_card, lamps, step));
    };
    for (const char* lamps :
         {R"({"type": "point"})", R"({"type": "point", "radius": 0.3, "transform": {"scale": [3, 2, -2]}})",
          R"({"type": "point", "radius": 0.6, "soft_falloff": true})", R"({"type": "sun", "angle": 30})",
          R"({"type": "area", "transform": {"scale": [-2, 1, 1]}})",
          R"({"type": "area", "shape": "ellipse", "transform": {"scale": [1, 1, -1], "rotate": [180, 0, 0]}})",
          R"({"type": "area"}, {"type": "point", "radius": 0.1, "intensity": 0.3}, {"type": "spot"})"}) {
        const Image still = lit_by(lamps, 0);
        EXPECT_GT(mean_of(still), 0.01) << lamps;
        EXPECT_LT(misplaced_share(values_of(still), values_of(lit_by(lamps, 1e-4))), 0.01) << lamps;
    }
}

TEST(LightShapes, APortalLeavesTheLightAsItIs) {
    EXPECT_NEAR(irradiance_from(R"("type": "area", "portal": true, "size": [2, 2])", {}, "", "", R"("color": 1)"), pi,
                0.03);
}

const std::string profile_file =
    "IESNA:LM-63-2002\n[TEST] one\nTILT=NONE\n1 -1 2 3 3 1 2 0 0 0\n1 1 10\n0 45 90\n0 90 180\n"
    "5 4 0\n5 2 0\n5 1 0\n";

std::string lamp_with_profile(const TempFolder& folder, std::string_view text) {
    return fmt::format(R"("type": "point", "profile": "{}")", folder.write("lamp.ies", text).string());
}

TEST(LightProfile, AgreesWithItsTableHoweverItIsSaved) {
    const TempFolder folder;
    std::string windows = "\xEF\xBB\xBF";
    for (const char c : profile_file) windows += c == '\n' ? "\r\n\r\n" : std::string(1, c);
    for (const std::string& text : {profile_file, windows, lower_case(profile_file)}) {
        const std::string lamp = lamp_with_profile(folder, text);
        EXPECT_NEAR(irradiance_from(lamp), 10, 0.05);
        for (const auto& [x, y, candelas] : {std::array<double, 3>{0, 1, 8}, {1, 0, 4}, {-1, 0, 4}, {0, -1, 2}})
            EXPECT_NEAR(irradiance_from(lamp, {x, y}) * std::pow(2, 1.5), candelas, 0.05) << x << " " << y;
    }
}

TEST(LightProfile, ThatIsDamagedIsRefusedByName) {
    const TempFolder folder;
    const auto error_of = [&](const std::string& text) {
        return error_from([&] { irradiance_from(lamp_with_profile(folder, text)); });
    };
    EXPECT_TRUE(mentions(error_of("a picture"), "lamp.ies: this is no IES file"));
    EXPECT_TRUE(mentions(error_of(profile_file.substr(0, profile_file.size() - 4)), "lamp.ies: the file ends before"));
    EXPECT_TRUE(mentions(error_of("TILT=NONE\n1 1 1 1e9 1"), "must be a whole number from 1 to 10000"));
}

TEST(LightGraphs, ThatComeToAConstantKeepItsColour) {
    const Scene scene = load_scene_text(R"({"camera": {"look_from": [0, 0, 1], "look_at": [0, 0, 0]},
        "graph": [{"type": "point", "intensity": {"node": "combine_xyz", "x": 1, "y": 2, "z": 3}}]})")
                            .whole;
    EXPECT_EQ(scene.lights.at(0).color.fixed, (Vec3d{1, 2, 3}));
}

TEST(RayRules, DecideWhatCastsAShadow) {
    const std::string point = R"("type": "point")", area = R"("type": "area", "shape": "ellipse", "size": [1, 1])";
    EXPECT_EQ(irradiance_from(point, {}, black_blind()), 0);
    EXPECT_NEAR(irradiance_from(point, {}, black_blind(R"(, "visible_to": ["camera", "diffuse"])")), 1, 0.01);
    EXPECT_NEAR(irradiance_from(point + R"(, "shadows": false)", {}, black_blind()), 1, 0.01);
    EXPECT_NEAR(irradiance_from(area + R"(, "shadows": false)", {}, black_blind()), pi / 5, 0.01);
    EXPECT_NEAR(irradiance_from(area, {}, black_blind(R"(, "visible_to": ["camera"])")), pi / 5, 0.01);
}

TEST(RayRules, DecideWhatALightReaches) {
    for (const std::string lamp : {R"("type": "point")", R"("type": "area")", R"("type": "sun")"}) {
        const double whole = irradiance_from(lamp);
        const auto linked = [&](std::string_view link) {
            return irradiance_from(fmt::format(R"({}, "lights": {{{}}})", lamp, link), {},
                                   R"(, {"type": "point", "name": "other", "transform": {"translate": [0, 0, 2]}})",
                                   R"(, "name": "floor")");
        };
        EXPECT_EQ(irradiance_from(lamp + R"(, "visible_to": ["glossy"])"), 0) << lamp;
        EXPECT_NEAR(irradiance_from(lamp + R"(, "visible_to": ["diffuse"])"), whole, 0.01) << lamp;
        EXPECT_NEAR(linked(R"("only": ["floor"])"), whole + 0.25, 0.01) << lamp;
        EXPECT_NEAR(linked(R"("only": ["other"])"), 0.25, 0.01) << lamp;
        EXPECT_NEAR(linked(R"("except": ["floor"])"), 0.25, 0.01) << lamp;
    }
    EXPECT_TRUE(mentions(error_from([] { irradiance_from(R"("type": "sun", "lights": {"only": ["lump"]})"); }),
                         R"(no node is named "lump")"));
}

TEST(RayRules, AHoldoutCutsAHoleInThePicture) {
    for (const char* keys : {R"("holdout": true)", R"("material": "hole")"}) {
        const Image image = render_text(fmt::format(
            R"({{{}}}, {}, "environment": {{"color": 1}}, "materials": {{"hole": {{"type": "holdout"}}}},
            "graph": [{{{}, {}, "transform": {{"translate": [1, 0, 0]}}}}]}})",
            flat_camera, render_block(4, 4), unit_card, keys));
        EXPECT_EQ(mean_of(image, "R"), 0.5) << keys;
        EXPECT_EQ(mean_of(image, "A"), 0.5) << keys;
    }
}

}  // namespace
}  // namespace smear
