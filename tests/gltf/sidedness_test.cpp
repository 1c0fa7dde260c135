#include "support/gltf_sets.hpp"

namespace smear {
namespace {

constexpr std::string_view from_behind = R"("rotation": [0, 1, 0, 0])";

/// Which of a red card with these members and a blue one behind it the camera sees.
std::string card_seen(std::string_view material, std::string_view node, bool moves = false, bool is_skin = false) {
    GltfFile file;
    const int card =
        add_gltf_card(file, add_gltf_material(file, {1, 0, 0}, 1, fmt::format("{}{}", gltf_unlit, material)), node);
    add_gltf_card(file, add_gltf_material(file, {0, 0, 1}, 1, gltf_unlit), R"("translation": [0, 0, -1])");
    add_gltf_camera(file, {0, 0, 4}, 0.1);
    if (moves) file.add_channel({{"node", card}, {"path", "translation"}}, {0, 1}, "VEC3", {0, 0, 0, 0.1F, 0, 0});
    if (is_skin) {
        file.json["nodes"][card].erase("mesh");
        file.primitive(0)["attributes"]["JOINTS_0"] =
            file.add_accessor<std::uint8_t>("VEC4", std::vector<std::uint8_t>(16));
        file.primitive(0)["attributes"]["WEIGHTS_0"] =
            file.add_accessor("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0});
        file.add_node({{"mesh", 0}, {"skin", file.add("skins", {{"joints", {card}}})}});
    }
    const Image image = render_gltf(file, "", 4, 16);
    return mean_of(image) == 1 ? "red" : mean_of(image, "B") == 1 ? "blue" : "both";
}

TEST(Sidedness, HidesTheBackOfAnyMeshUnlessItIsDoubleSided) {
    for (int way = 0; way < 3; ++way) {
        const auto seen = [&](std::string_view material, std::string_view node) {
            return card_seen(material, node, way == 1, way == 2);
        };
        EXPECT_EQ(seen("", ""), "red") << way;
        EXPECT_EQ(seen("", from_behind), "blue") << way;
        EXPECT_EQ(seen(R"(, "doubleSided": true)", from_behind), "red") << way;
        // A mirror turns the winding round, and the front stays the front.
        EXPECT_EQ(seen("", R"("scale": [-1, 1, 1])"), "red") << way;
        EXPECT_EQ(seen("", R"("scale": [1, 1, -1])"), "blue") << way;
    }
}

TEST(Sidedness, HoldsInAMirrorAndOnASphere) {
    const auto red_in_mirror = [](bool culls) {
        return mean_of(render_text(fmt::format(
            R"({{{}}}, {}, "environment": {{"color": [0, 0, 1]}}, "materials": {{"mirror": {{"type": "metal"}},
            "shell": {{"albedo": 0, "emission": [1, 0, 0], "backface_culling": {}}}}},
            "graph": [{{{}, "material": "mirror"}}, {{"type": "sphere", "radius": 5, "material": "shell"}}]}})",
            flat_camera, render_block(2, 8), culls, unit_card)));
    };
    EXPECT_NEAR(red_in_mirror(false), 1, 1e-4);
    EXPECT_EQ(red_in_mirror(true), 0);
}

TEST(Sidedness, LetsNoSunOrSkyThroughARoofThatFacesEitherWay) {
    for (const bool faces_floor : {false, true}) {
        GltfFile file;
        const int grey = add_gltf_material(file, Vec3d::all(0.5), 1);
        add_gltf_card(file, grey);
        add_gltf_camera(file, {0, 0, 0.5}, 0.2);
        constexpr std::string_view light =
            R"("environment": {"color": 1, "sun": {"direction": [0, 0, 1], "irradiance": 3}})";
        const double open = mean_of(render_gltf(file, light));
        add_gltf_card(file, add_gltf_material(file, {}, 1),
                      fmt::format(R"("translation": [0, 0, 1], "scale": [99, 99, 99]{})",
                                  faces_floor ? R"(, "rotation": [0, 1, 0, 0])" : ""));
        EXPECT_LT(mean_of(render_gltf(file, light)), 0.01 * open);
    }
}

TEST(Sidedness, LeavesWhatAnInvertedHullWrapsAsLitAsWithoutIt) {
    constexpr std::string_view light =
        R"("environment": {"color": 0.5, "sun": {"direction": [1, 2, 3], "irradiance": 2, "angle": 30}})";
    for (const std::string_view ink : {gltf_unlit, std::string_view(R"("emissiveFactor": [0, 0, 1])")}) {
        GltfFile file;
        add_gltf_box(file, {}, Vec3d::all(1), add_gltf_material(file, Vec3d::all(0.6), 0.7));
        add_gltf_camera(file, {0, 0, 50}, 2 * std::atan(1.25 / 49));
        const Image bare = render_gltf(file, light, 20, 16);
        add_gltf_box(file, {}, Vec3d::all(1.25), add_gltf_material(file, {0, 0, 0.5}, 1, ink), true);
        const Image outlined = render_gltf(file, light, 20, 16);
        for (const std::string_view channel : {"R", "B"})
            EXPECT_NEAR(pixel_of(outlined, 10, 10, channel), pixel_of(bare, 10, 10, channel), 1e-4);
        EXPECT_LT(pixel_of(outlined, 1, 10), 0.05);
        EXPECT_GT(pixel_of(outlined, 1, 10, "B"), 0.4);
    }
}

TEST(Sidedness, KeepsTheSunOutOfAFurnishedRoomWhoseWallsFaceInward) {
    GltfFile file;
    add_gltf_box(file, {}, {2, 1.3, 3}, add_gltf_material(file, Vec3d::all(0.02), 1), true);
    add_gltf_box(file, {0, -0.8, -1}, {1.5, 0.45, 1}, add_gltf_material(file, Vec3d::all(0.8), 1));
    add_gltf_camera(file, {0, 0, 2.5}, 1);
    EXPECT_EQ(mean_of(render_gltf(file, R"("environment": {"sun": {"direction": [1, 2, 3], "irradiance": 9}})")), 0);
}

TEST(Sidedness, ShowsARoomFromWithinButNotTheHeadThatHoldsTheCamera) {
    for (const double size : {0.1, 2.0}) {
        GltfFile file;
        add_gltf_box(file, {}, Vec3d::all(size), add_gltf_material(file, {1, 0, 0}, 1, gltf_unlit));
        add_gltf_card(file, add_gltf_material(file, {0, 0, 1}, 1, gltf_unlit), R"("translation": [0, 0, -5])");
        add_gltf_camera(file, {}, 0.1);
        EXPECT_EQ(mean_of(render_gltf(file, "")), size > 1 ? 1 : 0);
    }
}

TEST(Sidedness, KeepsBothFacesOfGlass) {
    GltfFile file;
    add_gltf_box(
        file, {}, {1, 1, 0.1},
        add_gltf_material(file, Vec3d::all(1), 0, R"("extensions": {"KHR_materials_volume": {"thicknessFactor": 1},
                                   "KHR_materials_transmission": {"transmissionFactor": 1}})"));
    add_gltf_card(file, add_gltf_material(file, Vec3d::all(1), 1, gltf_unlit), R"("translation": [0, 0, -1])");
    add_gltf_camera(file, {0, 0, 4}, 0.05);
    EXPECT_NEAR(mean_of(render_gltf(file, "", 4, 256)), 0.96 / 1.04, 0.01);
}

}  // namespace
}  // namespace smear
