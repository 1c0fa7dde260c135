#include "compile/mapped_meshes.hpp"

#include "smear/image_file.hpp"
#include "support/gltf_scenes.hpp"
#include "support/near.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

/// A square whose u grows along X in its lower right triangle, and along -Y in the other. Its map tilts the normal
/// toward u by 0.6, and both triangles have equal angles at the diagonal, where the tangent is thus halfway.
class MappedMeshes : public testing::Test {
protected:
    MappedMeshes() { write_image(folder / "n.exr", {1, 1, {{"R", {0.8F}}, {"G", {0.5F}}, {"B", {0.9F}}}}); }

    [[nodiscard]] Scene scene_of(std::string_view graph) const {
        return load_scene(
                   folder.write("s.json",
                                fmt::format(R"({{{}}}, {}, "animation": {{"end": 3, "fps": 1, "shutter_angle": 0}},
            "materials": {{"m": {{"normal_texture": "n.exr"}}, "plain": {{}}}}, "graph": [{}]}})",
                                            flat_camera, render_block(64, 4, R"("passes": ["normal"])"), graph)))
            .whole;
    }

    /// `corners` are the lines of its four positions, and `normal` is that of them all.
    void write_square(const std::string& name, const std::string& corners = upright,
                      const std::string& normal = "0 0 1") const {
        folder.write(name, corners + "vt 0 0\nvt 1 0\nvt 1 1\nvt -1 0\nvn " + normal +
                               "\nf 1/1/1 2/2/1 3/3/1\nf 1/1/1 3/3/1 4/4/1\n");
    }

    static Vec3d normal_in(const Scene& scene, int frame, int x, int y) {
        const Image image = Renderer(scene, 0).render({scene.settings, frame}).image;
        return {pixel_of(image, x, y, "normal.X"), pixel_of(image, x, y, "normal.Y"),
                pixel_of(image, x, y, "normal.Z")};
    }

    /// On both sides of the diagonal, near the middle, with the square turned by that many degrees about Z.
    static void expect_smooth(const Scene& scene, int frame, double turn) {
        const Vec3d wanted{0.6 * std::cos(radians(turn - 45)), 0.6 * std::sin(radians(turn - 45)), 0.8};
        for (const auto& [x, y] : {std::pair{31, 31}, {32, 32}, {31, 32}, {32, 31}})
            EXPECT_TRUE(is_near(normal_in(scene, frame, x, y), wanted, 0.015)) << frame << ": " << x << " " << y;
    }

    static inline const std::string upright = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n",
                                    turned = "v 1 -1 0\nv 1 1 0\nv -1 1 0\nv -1 -1 0\n",
                                    square_node = R"("type": "obj", "file": "0.obj", "material": "m")";
    TempFolder folder;
};

TEST_F(MappedMeshes, AnObjIsSmoothAcrossItsTrianglesStillOrMoving) {
    write_square("0.obj");
    expect_smooth(scene_of("{" + square_node + "}"), 0, 0);
    expect_smooth(scene_of("{" + square_node +
                           R"(, "transform": {"keyframes": [{"time": 0}, {"time": 2, "rotate": [0, 0, 180]}]}})"),
                  1, 90);
}

TEST_F(MappedMeshes, EachShapeOfASequenceHasItsOwnTangentsAndNormals) {
    write_square("0.obj");
    write_square("1.obj", turned);
    write_square("2.obj", upright, "0 0.6 0.8");
    const auto sequence = [&](const char* material) {
        return scene_of(
            fmt::format(R"({{"type": "obj", "file": "#.obj", "frames": "0-2", "material": "{}"}})", material));
    };
    expect_smooth(sequence("m"), 0, 0);
    expect_smooth(sequence("m"), 1, 90);
    EXPECT_TRUE(is_near(normal_in(sequence("plain"), 2, 32, 32), {0, 0.6, 0.8}, 1e-3));
}

TEST_F(MappedMeshes, AGltfsTangentsFollowItsMorphAndItsSkin) {
    GltfFile file;
    const int square = file.add_square();
    GltfFile::Json attributes = file.primitive(square)["attributes"];
    attributes["TEXCOORD_0"] = file.add_accessor("VEC2", {0, 1, 1, 1, 1, 0, -1, 1});
    attributes["JOINTS_0"] = file.add_accessor<std::uint8_t>("VEC4", std::vector<std::uint8_t>(16));
    attributes["WEIGHTS_0"] = file.add_accessor("VEC4", std::vector<float>(16, 0.25));
    file.primitive(square)["attributes"] = attributes;
    file.primitive(square)["targets"][0]["POSITION"] =
        file.add_accessor("VEC3", {2, 0, 0, 0, 2, 0, -2, 0, 0, 0, -2, 0});
    const int joint = file.add_node({});
    const int node = file.add_node({{"mesh", square}, {"skin", file.add("skins", {{"joints", {joint}}})}});
    file.add_channel({{"node", node}, {"path", "weights"}}, {0, 1}, "SCALAR", {0, 1});
    file.add_channel({{"node", joint}, {"path", "rotation"}}, {1, 2}, "VEC4", {0, 0, 0, 1, 0, 0, 1, 1});
    folder.write("m.glb", file.glb());
    const Scene scene = scene_of(R"({"type": "gltf", "file": "m.glb", "material": "m"})");
    for (int frame = 0; frame < 3; ++frame) expect_smooth(scene, frame, 90 * frame);
}

TEST_F(MappedMeshes, AreMadeOnceAndOnlyForANormalMap) {
    write_square("0.obj");
    BuildCache cache;
    const std::vector<MeshPointer> meshes =
        mapped_meshes(scene_of(fmt::format(
                          R"({{{0}}}, {{{0}}}, {{"type": "obj", "file": "0.obj", "material": "plain"}})", square_node)),
                      cache);
    ASSERT_EQ(meshes.size(), 3);
    EXPECT_TRUE(meshes[0] != nullptr && meshes[0] == meshes[1] && meshes[2] == nullptr);
}

}  // namespace
}  // namespace smear
