// Bad values that exporters write and viewers pass over.

#include "gltf/reading_gltf.hpp"
#include "support/gltf_scenes.hpp"

namespace smear {
namespace {

class GltfFlaws : public ReadingGltf {
protected:
    static constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

    int add_upright_normals() { return file.add_accessor("VEC3", {0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1}); }
};

TEST_F(GltfFlaws, BadNormalsAreRebuiltFromTheirTriangles) {
    for (const float bad : {0.0F, no_number, infinity_f, 1e20F}) {
        set_attribute("NORMAL", file.add_accessor("VEC3", {bad, 0, 0, 0, 3, 4, 0, 0, bad, 0, 0, 1}));
        EXPECT_EQ(mesh().normals, (std::vector<Vec3f>{{0, 0, 1}, {0, 0.6F, 0.8F}, {0, 0, 1}, {0, 0, 1}}));
        EXPECT_TRUE(warned_only("/attributes/NORMAL: each NORMAL that is zero or not finite is rebuilt"));
    }
}

TEST_F(GltfFlaws, BadTangentsAreLeftToBeRebuilt) {
    set_attribute("NORMAL", add_upright_normals());
    set_attribute("TANGENT", file.add_accessor("VEC4", {no_number, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, -1}));
    const Mesh made = mesh();
    for (int i = 0; i < 3; ++i) EXPECT_EQ(made.tangents.at(i).direction, Vec3f{});
    EXPECT_EQ(made.tangents.at(3).direction, (Vec3f{0, 1, 0}));
    EXPECT_TRUE(warned_only("each TANGENT that is zero or not finite"));
}

TEST_F(GltfFlaws, BadUvsColoursMorphsAndWeightsGetHarmlessValues) {
    set_attribute("TEXCOORD_0", file.add_accessor("VEC2", {no_number, 1, 1, 1, 1, 0, 0, -infinity_f}));
    set_attribute("COLOR_0", file.add_accessor("VEC3", {no_number, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
    file.primitive(0)["targets"][0]["POSITION"] = file.primitive(0)["attributes"]["COLOR_0"];
    set_attribute("JOINTS_0",
                  file.add_accessor<std::uint8_t>("VEC4", {1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}));
    set_attribute("WEIGHTS_0", file.add_accessor("VEC4", {no_number, 0.5, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}));
    const Mesh made = mesh();
    EXPECT_EQ(made.uvs, (std::vector<Vec2f>{{0, 0}, {1, 0}, {1, 1}, {0, 1}}));
    EXPECT_EQ(made.colors.at(0), (Rgb{1, 0, 0}));
    EXPECT_EQ(made.morphs.at(0).positions, std::vector<Vec3f>(4));
    EXPECT_EQ(made.influences.at(0).joint, 2);
    EXPECT_EQ(made.influences.at(0).weight, 1);
    EXPECT_EQ(warnings.size(), 4);
}

TEST_F(GltfFlaws, AVertexThatNoTriangleUsesMayBeAnywhere) {
    file.primitive(0).erase("attributes");
    set_attribute("POSITION", file.add_accessor("VEC3", {0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0, no_number, 0, 1e30F}));
    EXPECT_EQ(bounds_of(mesh()).high, (Vec3d{1, 1, 0}));
    EXPECT_TRUE(warned_only("numbers of POSITION that are not finite"));
}

TEST_F(GltfFlaws, AnAttributeOfTheWrongSizeIsReadAsFarAsItFits) {
    set_attribute("NORMAL", file.add_accessor("VEC3", {0, 1, 0}));
    EXPECT_EQ(mesh().normals, (std::vector<Vec3f>{{0, 1, 0}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}}));
    set_attribute("NORMAL", add_upright_normals());
    set_attribute("TEXCOORD_0", file.add_accessor("VEC3", {0, 1, 9, 1, 1, 9, 1, 0, 9, 0, 0, 9, 5, 5, 5}));
    EXPECT_EQ(mesh().uvs, (std::vector<Vec2f>{{0, 0}, {1, 0}, {1, 1}, {0, 1}}));
    EXPECT_TRUE(warned_only("a TEXCOORD_0 with the wrong count or type is read as far as it fits"));
}

TEST_F(GltfFlaws, AnAccessorThatCannotBeReadIsLeftOutIfTheMeshCanDoWithout) {
    const int overrun = add_upright_normals();
    file.json["accessors"][overrun]["count"] = 5;
    const int narrow = file.add_accessor("SCALAR", {0, 0, 0, 0});
    EXPECT_EQ(mesh().triangles.size(), 2);
    EXPECT_TRUE(warned_only("/accessors/3: accessors that do not fit"));
    file.primitive(0)["attributes"].erase("TEXCOORD_0");
    const GltfFile plain = file;
    for (const char* name : {"NORMAL", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0", "JOINTS_0", "_CUSTOM"}) {
        for (const int accessor : {overrun, narrow, -1, 99}) {
            file = plain;
            set_attribute(name, accessor);
            const Mesh made = mesh();
            EXPECT_TRUE(made.normals.empty() && made.uvs.empty() && made.colors.empty() && made.influences.empty());
            EXPECT_TRUE(mentions(warnings.at(1), name));
        }
    }
}

TEST_F(GltfFlaws, NodesKeepTheirMeshes) {
    file.primitive(0)["targets"] = Json::parse(R"([{"POSITION": 0}, {}])");
    file.json["nodes"][0].update({{"rotation", {0, 0, 0, 0}}, {"weights", {0.5}}});
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
        {"TRANSLATION", file.add_accessor("VEC3", {no_number, 0, 0, 2, 0, 0})},
        {"ROTATION", file.add_accessor("VEC4", std::vector<float>(8))},
        {"_ID", file.add_accessor("SCALAR", {1})}};
    file.add("skins",
             {{"joints", {0}}, {"inverseBindMatrices", file.add_accessor("MAT4", std::vector(16, no_number))}});
    const GltfModel model = read();
    const GltfNode& node = model.nodes[0];
    EXPECT_TRUE(is_near(node.pose.apply({1, 2, 3}), {1, 2, 3}));
    EXPECT_EQ(node.weights, (std::vector{0.5, 0.0}));
    ASSERT_EQ(node.instances.size(), 1);
    EXPECT_TRUE(is_near(node.instances[0].apply({1, 2, 3}), {3, 2, 3}));
    EXPECT_EQ(model.skins[0].joint_from_mesh, std::vector<Affine>(1));
    EXPECT_EQ(warnings.size(), 5);
}

TEST_F(GltfFlaws, BadKeysAreLeftOutOfTheirClip) {
    const Json target{{"node", 0}, {"path", "weights"}};
    file.add_channel(target, {0, no_number, 2, 3}, "SCALAR", {5, 6, infinity_f, 8});
    file.add_channel(target, {0, 1}, "SCALAR", {no_number, 1, 2, 3, 4, no_number}, "CUBICSPLINE");
    file.add_channel(target, {0}, "SCALAR", {no_number});
    file.add_channel(target, {}, "SCALAR", {});
    const std::vector<GltfChannel> channels = read().animations.at(0).channels;
    ASSERT_EQ(channels.size(), 2);
    EXPECT_EQ(channels[0].sampler->times, (std::vector<float>{0, 3}));
    EXPECT_EQ(channels[0].sampler->values, (std::vector<float>{5, 8}));
    EXPECT_EQ(channels[1].sampler->values, (std::vector<float>{0, 1, 2, 3, 4, 0}));
    EXPECT_EQ(warnings.size(), 2);
}

TEST_F(GltfFlaws, KeysBeforeTimeZeroAllPlayAndStayInStep) {
    file.json["nodes"][0]["name"] = "early";
    file.add_node({{"name", "late"}});
    file.add_channel({{"node", 0}, {"path", "translation"}}, {-0.5, 0.5}, "VEC3", {0, 0, 0, 4, 0, 0});
    file.add_channel({{"node", 1}, {"path", "translation"}}, {0, 1}, "VEC3", {0, 0, 0, 4, 0, 0}, "LINEAR", 1);
    const LoadedScene loaded = load_beside_gltf(file, gltf_graph());
    const Rig& rig = *loaded.whole.rig;
    const auto x_at = [&](const char* name, double time) {
        return rig.world_matrix(find_node(rig, name), time).translation.x;
    };
    EXPECT_EQ(loaded.animation_seconds, 1.5);
    EXPECT_EQ(x_at("early", 0), 0);
    EXPECT_EQ(x_at("early", 0.75), 3);
    EXPECT_EQ(x_at("late", 0.75), 1);
    ASSERT_EQ(loaded.warnings.size(), 1);
    EXPECT_TRUE(
        mentions(loaded.warnings[0], "m.glb: its keys start before time 0, so they are all played 0.5 seconds"));
}

}  // namespace
}  // namespace smear
