#include "smear/image_file.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

class ReliefMaps : public testing::Test {
protected:
    ReliefMaps() {
        // Each rises by 1 over the unit square: toward +u, and toward +v.
        constexpr int size = 64;
        std::vector<float> ramp(size);
        for (int i = 0; i < size; ++i) ramp[i] = (static_cast<float>(i) + 0.5F) / size;
        write_image(folder / "u.exr", {size, 1, {{"R", ramp}, {"G", ramp}, {"B", ramp}}});
        std::ranges::reverse(ramp);
        write_image(folder / "v.exr", {1, size, {{"R", ramp}, {"G", ramp}, {"B", ramp}}});
        // The normal (0, 1, 2), to within a scale.
        write_image(folder / "n.exr", {1, 1, {{"R", {0.5F}}, {"G", {0.75F}}, {"B", {1.0F}}}});
    }

    /// One pixel, of a tiny patch around the Z axis.
    [[nodiscard]] Scene scene_of(std::string_view material, std::string_view node,
                                 const Vec3d& light = {0, 0, 1}) const {
        const std::string text = fmt::format(
            R"({{"camera": {{"look_from": [0, 0, 9], "look_at": [0, 0, 0], "vfov": 0.01, "shutter_open": 0.5, "shutter_close": 0.5}}, {},
            "environment": {{"sun": {{"direction": {}, "irradiance": {}, "angle": 0}}}},
            "materials": {{"m": {{{}}}}}, "graph": [{{{}, "material": "m"}}]}})",
            render_block(1, 4, R"("max_depth": 1)"), json_of(light), pi, material, node);
        return load_scene(folder.write("scene.json", text)).whole;
    }

    /// How far the shading normal is from that of a surface with these slopes along X and Y.
    [[nodiscard]] double slope_error(std::string_view material, std::string_view node, double x, double y) const {
        Scene scene = scene_of(material, node);
        scene.settings.integrator = Integrator::normals;
        const Image image = render_scene(scene);
        const Vec3d normal = Vec3d{mean_of(image, "R"), mean_of(image, "G"), mean_of(image, "B")} * 2.0 - Vec3d::all(1);
        return length(normal - normalize(Vec3d{-x, -y, 1}));
    }

    static std::string card(std::string_view transform) {
        return fmt::format(R"({}, "transform": {{{}}})", unit_card, transform);
    }

    TempFolder folder;
    const std::string along_u = R"("bump_texture": "u.exr", "bump_height": 0.5)",
                      along_v = R"("bump_texture": "v.exr", "bump_height": 0.5)";
};

TEST_F(ReliefMaps, ABumpRampHasItsSlopeInSceneUnits) {
    EXPECT_LT(slope_error(along_u, unit_card, 0.25, 0), 2e-3);
    EXPECT_LT(slope_error(along_v, unit_card, 0, 0.25), 2e-3);
    EXPECT_LT(slope_error(along_u, card(R"("scale": [0.25, 3, 7])"), 1, 0), 2e-3);
    EXPECT_LT(slope_error(along_u, card(R"("scale": [-1, 1, 1])"), -0.25, 0), 2e-3);
    EXPECT_LT(slope_error(along_u, card(R"("keyframes": [{"time": 0}, {"time": 1, "rotate": [0, 0, 120]}])"), 0.125,
                          0.25 * std::sin(pi / 3)),
              2e-3);
    // From behind, what rose toward +u falls toward it, and +u is to the left.
    EXPECT_LT(slope_error(along_u, card(R"("rotate": [0, 180, 0])"), 0.25, 0), 2e-3);
    EXPECT_LT(slope_error(R"("bump_texture": "u.exr", "bump_height": -1)", unit_card, -0.5, 0), 2e-3);

    // Sheared UVs, in which u grows by 1/8 for each unit along X and by 1/16 along Y.
    folder.write("t.obj", "v -2 -2 0\nv 2 -2 0\nv 0 2 0\nvt 0.125 0\nvt 0.625 1\nvt 0.625 7\nf 1/1 2/2 3/3\n");
    EXPECT_LT(slope_error(along_u, R"("type": "obj", "file": "t.obj", "auto_fit": false)", 0.5 / 8, 0.5 / 16), 2e-3);
}

TEST_F(ReliefMaps, ABumpRampGoesOnceRoundASphere) {
    const std::string ball = R"("type": "sphere", "radius": 0.5)";
    EXPECT_LT(slope_error(along_u, ball, 0.5 / pi, 0), 2e-3);
    EXPECT_LT(slope_error(along_v, ball, 0, 1 / pi), 2e-3);
}

TEST_F(ReliefMaps, TheSlopesOfABumpMapAndANormalMapAdd) {
    EXPECT_LT(slope_error(along_u + R"(, "normal_texture": "n.exr")", unit_card, 0.25, -0.5), 2e-3);
}

TEST_F(ReliefMaps, TiltNothingWhereUvsHaveNoArea) {
    folder.write("t.obj", "v -2 -2 0\nv 2 -2 0\nv 0 2 0\nvt 0.5 0.5\nf 1/1 2/1 3/1\n");
    EXPECT_LT(slope_error(along_u + R"(, "normal_texture": "n.exr")", R"("type": "obj", "file": "t.obj")", 0, 0), 2e-3);
}

TEST_F(ReliefMaps, ACoatFollowsItsOwnMapAndNotThoseOfItsBase) {
    const std::string coat =
        R"("type": "principled", "albedo": 0, "specular": 0, "clearcoat": 1, "clearcoat_roughness": 0.3)";
    const auto glint = [&](const std::string& maps, const Vec3d& light) {
        return mean_of(render_scene(scene_of(coat + maps, unit_card, light)));
    };
    // The second is the camera's mirror image in the map's normal.
    const Vec3d head_on{0, 0, 1}, aside{0, 0.8, 0.6};
    const double plain = glint("", head_on);
    EXPECT_GT(plain, 1);
    EXPECT_NEAR(glint(R"(, "normal_texture": "n.exr", )" + along_u, head_on) / plain, 1, 1e-3);
    EXPECT_LT(glint(R"(, "clearcoat_normal_texture": "n.exr")", head_on), plain / 100);
    EXPECT_GT(glint(R"(, "clearcoat_normal_texture": "n.exr")", aside), plain / 2);
}

TEST_F(ReliefMaps, LightFadesWithoutAJumpAsItSets) {
    const Vec3d normal = normalize(Vec3d{0, 1, 2});
    double before = 0;
    for (int elevation = -2; elevation <= 60; ++elevation) {
        const Vec3d light{0, std::cos(elevation * pi / 180), std::sin(elevation * pi / 180)};
        const double found = mean_of(render_scene(scene_of(R"("normal_texture": "n.exr")", unit_card, light)));
        if (elevation < 0) {
            EXPECT_EQ(found, 0);
        }
        if (elevation > 42) {
            EXPECT_NEAR(found, dot(normal, light), 2e-3);
        }
        EXPECT_LT(abs(found - before), 0.12) << elevation;
        before = found;
    }
}

}  // namespace
}  // namespace smear
