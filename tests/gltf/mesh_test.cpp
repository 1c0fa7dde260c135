#include "gltf/reading_gltf.hpp"

namespace smear {
namespace {

using GltfMeshes = ReadingGltf;

TEST_F(GltfMeshes, AreFlatWithoutNormalsAndHaveVRunningUp) {
    const Mesh square = mesh();
    EXPECT_TRUE(square.normal_corners.empty());
    EXPECT_EQ(square.triangles, (std::vector<Corners>{{0, 1, 2}, {0, 2, 3}}));
    EXPECT_EQ(square.uvs, (std::vector<Vec2f>{{0, 0}, {1, 0}, {1, 1}, {0, 1}}));
    EXPECT_EQ(read().meshes[0].materials, std::vector<std::uint32_t>{0});
}

TEST_F(GltfMeshes, StripsAndFansKeepTheirWinding) {
    for (const auto& [mode, order] : {std::pair{5, std::vector<std::uint8_t>{0, 1, 3, 2, 2}}, {6, {0, 1, 2, 3}}}) {
        file.primitive(0)["mode"] = mode;
        file.primitive(0)["indices"] = file.add_accessor<std::uint8_t>("SCALAR", order);
        const Mesh square = mesh();
        ASSERT_EQ(square.triangles.size(), 2);
        for (std::size_t i = 0; i < 2; ++i) {
            const auto [a, b, c] = square.vertices(i);
            EXPECT_EQ(cross(b - a, c - a), (Vec3f{0, 0, 4}));
        }
    }
}

TEST_F(GltfMeshes, ReadStridedAndNormalizedNumbers) {
    const int packed =
        file.add_accessor<std::int8_t>("VEC3", {9, -128, 0, 0, 9, 127, 0, 0, 9, 0, 127, 0, 9, -127, 127, 0}, true);
    file.json["accessors"][packed].update({{"count", 4}, {"byteOffset", 1}});
    file.json["bufferViews"].back()["byteStride"] = 4;
    set_attribute("POSITION", packed);
    set_attribute("TEXCOORD_1", file.add_accessor<std::uint16_t>("VEC2", {0, 0, 65535, 0, 0, 65535, 0, 0}, true));
    const Mesh made = mesh();
    EXPECT_EQ(made.positions, (std::vector<Vec3f>{{-1, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 1, 0}}));
    EXPECT_EQ(made.second_uvs, (std::vector<Vec2f>{{0, 1}, {1, 1}, {0, 0}, {0, 1}}));
    EXPECT_TRUE(mentions(error_with("/accessors/3/byteOffset", 2), "/accessors/3: it claims more than its bytes"));
    EXPECT_TRUE(mentions(error_with("/accessors/3/componentType", 5126), "its elements have 12 bytes"));
    EXPECT_TRUE(mentions(error_with("/bufferViews/0/byteStride", 14), "a multiple of 4"));
}

TEST_F(GltfMeshes, SparseAccessorsReplaceTheirBaseOrZeros) {
    const Json sparse{{"count", 1},
                      {"indices", {{"bufferView", file.add_view("\2\7")}, {"componentType", 5121}}},
                      {"values", {{"bufferView", file.add_view(bytes_of<float>({2, 3, 0}))}}}};
    file.json["accessors"][0]["sparse"] = sparse;
    file.primitive(0)["targets"][0]["POSITION"] =
        file.add("accessors", {{"componentType", 5126}, {"type", "VEC3"}, {"count", 4}, {"sparse", sparse}});
    const Mesh made = mesh();
    EXPECT_EQ(made.positions, (std::vector<Vec3f>{{-1, -1, 0}, {1, -1, 0}, {2, 3, 0}, {-1, 1, 0}}));
    EXPECT_EQ(made.morphs.at(0).positions, (std::vector<Vec3f>{{}, {}, {2, 3, 0}, {}}));
    EXPECT_TRUE(mentions(error_with("/accessors/0/sparse/indices/byteOffset", 1), "index 7 is out of range"));
    EXPECT_TRUE(mentions(error_with("/accessors/0/sparse/count", 2), "/sparse/values: it claims more"));
    EXPECT_TRUE(mentions(error_with("/accessors/0/sparse/count", 5), "more than the accessor's count"));
}

TEST_F(GltfMeshes, JoinPrimitivesThatHaveDifferentAttributes) {
    Json second{{"material", file.add("materials", {{"alphaMode", "BLEND"}})}};
    second["attributes"] = {{"POSITION", file.add_accessor("VEC3", {0, 0, 1, 1, 0, 1, 0, 1, 1})},
                            {"NORMAL", file.add_accessor("VEC3", {0, 0, 2, 0, 0, 1, 0, 0, 0})},
                            {"TANGENT", file.add_accessor("VEC4", {3, 0, 0, -1, 1, 0, 0, 1, 1, 0, 0, 1})},
                            {"COLOR_0", file.add_accessor("VEC4", {1, 0, 0, 0.5, 0, 2, 0, 1, 0, 0, 1, 1})}};
    second["targets"][0]["NORMAL"] = second["attributes"]["POSITION"];
    const Json first = file.primitive(0);
    file.json["meshes"][0]["primitives"] = {first, second, first};
    const GltfModel model = read();
    const Mesh& made = *model.meshes[0].mesh;
    EXPECT_EQ(model.meshes[0].materials, (std::vector<std::uint32_t>{1, 0}));
    EXPECT_EQ(made.material_slots, (std::vector<std::uint32_t>{0, 0, 1, 0, 0}));
    for (const std::size_t size : {made.positions.size(), made.normals.size(), made.uvs.size(), made.colors.size(),
                                   made.alphas.size(), made.tangents.size(), made.morphs.at(0).normals.size()})
        ASSERT_EQ(size, 7);
    EXPECT_EQ(made.normal_corners[0][0], no_index);
    EXPECT_EQ(made.normal_corners[2], (Corners{4, 5, 6}));
    EXPECT_EQ(made.uv_corners[2][0], no_index);
    EXPECT_EQ(made.normals[4], (Vec3f{0, 0, 1}));
    EXPECT_EQ(made.tangents[4].direction, (Vec3f{1, 0, 0}));
    EXPECT_EQ(made.tangents[4].sign, -1);
    EXPECT_EQ(made.colors[0], Rgb::all(1));
    EXPECT_EQ(made.colors[5], (Rgb{0, 1, 0}));
    EXPECT_EQ(made.alphas, (std::vector<float>{1, 1, 1, 1, 0.5, 1, 1}));
    EXPECT_TRUE(model.materials[0].material.vertex_colors && model.materials[0].material.vertex_alphas);
    EXPECT_FALSE(model.materials[1].material.vertex_colors);
    EXPECT_EQ(model.nodes[0].weights, std::vector<double>{0});
}

TEST_F(GltfMeshes, KeepAFlatTriangleOnlyIfTheyDeform) {
    set_attribute("POSITION", file.add_accessor("VEC3", {0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 1, 0}));
    EXPECT_EQ(mesh().triangles.size(), 1);
    file.primitive(0)["targets"][0]["POSITION"] = 0;
    EXPECT_EQ(mesh().triangles.size(), 2);
}

TEST_F(GltfMeshes, NormalizeWeightsOverAllJointSets) {
    set_attribute("JOINTS_0",
                  file.add_accessor<std::uint8_t>("VEC4", {1, 2, 3, 4, 9, 2, 9, 9, 9, 9, 9, 9, 0, 0, 0, 0}));
    set_attribute("WEIGHTS_0", file.add_accessor("VEC4", {1, 1, 1, 1, 0, 0.5, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0}));
    EXPECT_EQ(mesh().influences_on(0).size(), 4);
    std::vector<std::uint16_t> joints(16, 5);
    std::vector<float> weights(16);
    weights[2] = 4;
    set_attribute("JOINTS_1", file.add_accessor<std::uint16_t>("VEC4", joints));
    EXPECT_EQ(mesh().influences_on(0).size(), 4);
    EXPECT_TRUE(mentions(warnings.at(0), "one of JOINTS_1 and WEIGHTS_1 without the other is left out"));
    set_attribute("WEIGHTS_1", file.add_accessor("VEC4", weights));
    const Mesh made = mesh();
    const auto shares = [&](std::size_t vertex) {
        std::vector<float> by_joint(6);
        for (const Influence& one : made.influences_on(vertex)) by_joint.at(one.joint) += one.weight;
        return by_joint;
    };
    EXPECT_EQ(shares(0), (std::vector<float>{0, 0.125, 0.125, 0.125, 0.125, 0.5}));
    EXPECT_EQ(shares(1), (std::vector<float>{0, 0, 1, 0, 0, 0}));
    EXPECT_EQ(shares(2), (std::vector<float>{1, 0, 0, 0, 0, 0}));
    EXPECT_TRUE(warned_only("vertices without any joint weight"));
    file.json["nodes"][0]["skin"] = file.add("skins", {{"joints", {0, 0, 0, 0, 0}}});
    EXPECT_TRUE(mentions(error(), "/nodes/0/skin: mesh 0 uses joint 5, but this skin has 5"));
}

TEST_F(GltfMeshes, WarnOnceOfWhatIsLeftOut) {
    const GltfFile plain = file;
    for (const auto& [pointer, value, warning] : {std::tuple{"/mode", 1, "points and lines are left out"},
                                                  {"/attributes/TEXCOORD_2", 2, "the attribute TEXCOORD_2 is left out"},
                                                  {"/targets/0/TEXCOORD_0", 2, "morphs of TEXCOORD_0 are left out"}}) {
        file = plain;
        file.primitive(0)[Json::json_pointer(pointer)] = value;
        file.add_node({{"mesh", file.add("meshes", Json(file.json["meshes"][0]))}});
        EXPECT_EQ(read().meshes[0].mesh == nullptr, value == 1);
        EXPECT_TRUE(warned_only(warning));
    }
}

TEST_F(GltfMeshes, RefuseDataThatDoesNotFit) {
    const std::string at = "/meshes/0/primitives/0";
    const int far = file.add_accessor<std::uint16_t>("SCALAR", {0, 1, 4});
    EXPECT_TRUE(mentions(error_with(at + "/indices", far), "/indices: index 4 is out of range: there are 4 vertices"));
    const int reals = file.add_accessor("SCALAR", {0, 1, 2});
    EXPECT_TRUE(mentions(error_with(at + "/indices", reals), "must hold unsigned integers"));
    EXPECT_TRUE(mentions(error_with(at + "/attributes/POSITION", 2), "is of type VEC2, but must be VEC3"));
    for (const float bad : {infinity_f, std::nanf(""), 1e20F}) {
        const int accessor = file.add_accessor("VEC3", {0, 0, 0, 1, 0, 0, 1, bad, 0, 0, 1, 0});
        EXPECT_TRUE(mentions(error_with(at + "/attributes/POSITION", accessor), "/POSITION: vertex 2 of a triangle"));
    }
    file.add_texture(png(1, 1, {9, 9, 9, 255}));
    material(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
    EXPECT_TRUE(mentions(error_with("/accessors/2/count", 5), "/accessors/2: it claims more than its bytes"));
}

TEST_F(GltfMeshes, CannotClaimHugeMemoryWithFewBytes) {
    const int zeros = file.add("accessors", {{"componentType", 5126}, {"type", "VEC3"}, {"count", 1'000'000'000}});
    file.primitive(0) = {{"attributes", {{"POSITION", zeros}}}};
    EXPECT_TRUE(mentions(error(), "/accessors/3: 1000000000 elements of 12 bytes are beyond the limit of 4 GiB"));
    EXPECT_TRUE(mentions(error_with("/accessors/3/count", 300'000'000), "/accessors/3: it claims more than its bytes"));
}

}  // namespace
}  // namespace smear
