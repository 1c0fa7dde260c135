#include "gltf/reading_gltf.hpp"

namespace smear {
namespace {

using GltfNodes = ReadingGltf;
using GltfAnimations = ReadingGltf;

TEST_F(GltfNodes, HaveAPoseOrAMatrix) {
    file.add_node({{"name", "a \"b\""}, {"translation", {1, 2, 3}}, {"rotation", {0, 0, 3, 3}}, {"scale", {2, 1, 1}}},
                  0);
    file.add_node({{"matrix", {1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1}}}, 0);
    const GltfModel model = read();
    EXPECT_EQ(model.roots, std::vector<std::uint32_t>{0});
    EXPECT_EQ(model.nodes[0].children, (std::vector<std::uint32_t>{1, 2}));
    EXPECT_EQ(model.nodes[1].name, "a \"b\"");
    EXPECT_TRUE(is_near(model.nodes[1].pose.apply({1, 0, 0}), {1, 4, 3}));
    EXPECT_TRUE(is_near(model.nodes[2].matrix.value_or(Affine{}).apply({0, 2, 0}), {8, 10, 9}));
    EXPECT_TRUE(mentions(error_with("/nodes/1/scale", {1, 1}), "/nodes/1/scale: expected a list of 3"));
}

TEST_F(GltfNodes, MustFormTrees) {
    file.add_node({}, file.add_node({}, 0));
    EXPECT_TRUE(mentions(error_with("/nodes/2/children", {0}), "/children: the nodes form a cycle"));
    EXPECT_TRUE(mentions(error_with("/nodes/3/children", {3}), "/nodes/3/children: the nodes form a cycle"));
    EXPECT_TRUE(mentions(error_with("/nodes/0/children", {1, 2}), "node 2 is already a child of node 0"));
    EXPECT_TRUE(mentions(error_with("/scenes/0/nodes/1", 2), "/scenes/0/nodes/1: node 2 cannot be a root"));
}

TEST_F(GltfNodes, ComeFromTheDefaultSceneOrElseTheFirstOrElseAll) {
    file.json["scene"] = file.add("scenes", {{"nodes", {file.add("nodes", Json::object())}}});
    EXPECT_EQ(read().roots, std::vector<std::uint32_t>{1});
    EXPECT_TRUE(warned_only("all scenes but scene 1 are left out"));
    file.json.erase("scene");
    EXPECT_EQ(read().roots, std::vector<std::uint32_t>{0});
    file.json.erase("scenes");
    EXPECT_EQ(read().roots, (std::vector<std::uint32_t>{0, 1}));
}

TEST_F(GltfNodes, TakeWeightsFromTheirMeshUnlessTheyHaveTheirOwn) {
    file.primitive(0)["targets"] = Json::parse(R"([{"POSITION": 0}, {}])");
    file.json["meshes"][0]["weights"] = {0.25, 0.5};
    file.add_node({{"mesh", 0}, {"weights", {1, 0}}});
    const GltfModel model = read();
    EXPECT_EQ(model.nodes[0].weights, (std::vector{0.25, 0.5}));
    EXPECT_EQ(model.nodes[1].weights, (std::vector{1.0, 0.0}));
}

TEST_F(GltfNodes, SkinsHaveAMatrixForEachJoint) {
    file.json["nodes"][0]["skin"] = file.add("skins", {{"joints", {0}}});
    EXPECT_EQ(read().skins[0].joint_from_mesh, std::vector<Affine>(1));
    EXPECT_EQ(read().nodes[0].skin, no_index);
    EXPECT_TRUE(warned_only("a skin on a mesh without joints"));
    file.json["skins"][0]["inverseBindMatrices"] =
        file.add_accessor("MAT4", {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1});
    EXPECT_TRUE(is_near(read().skins[0].joint_from_mesh[0].apply({1, 0, 0}), {5, 1, 0}));
    EXPECT_TRUE(mentions(error_with("/skins/0/joints", {0, 0}), "has 1 matrices, but the skin has 2 joints"));
    EXPECT_TRUE(mentions(error_with("/skins/0/joints", std::vector(65536, 0)), "beyond the limit of 65,535"));
}

TEST_F(GltfNodes, HoldCamerasAndLights) {
    file.json.update(Json::parse(R"({"cameras": [
        {"type": "perspective", "perspective": {"yfov": 0.5, "aspectRatio": 2, "znear": 0.1}},
        {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2, "znear": 0, "zfar": 9}}],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional"},
        {"type": "spot", "color": [1, 0.5, 0], "intensity": 20, "spot": {"outerConeAngle": 1.5707963705062866}}]}}})"));
    file.add_node(Json::parse(R"({"camera": 1, "extensions": {"KHR_lights_punctual": {"light": 1}}})"));
    const GltfModel model = read();
    EXPECT_EQ(model.cameras[0].yfov, 0.5);
    EXPECT_EQ(model.cameras[0].aspect_ratio, 2);
    EXPECT_EQ(model.cameras[model.nodes[1].camera].ymag, 2);
    EXPECT_EQ(model.cameras[1].aspect_ratio, 1.5);
    const GltfLight& spot = model.lights[model.nodes[1].light];
    EXPECT_EQ(spot.color * spot.intensity, (Vec3d{20, 10, 0}));
    EXPECT_EQ(spot.outer_angle, pi / 2);
    EXPECT_EQ(model.lights[0].type, GltfLight::Type::directional);
    EXPECT_TRUE(mentions(error_with("/nodes/1/extensions/KHR_lights_punctual/light", 2), "there are 2 lights"));
    EXPECT_TRUE(mentions(error_with("/cameras/0/type", "orthographic"), R"(/cameras/0: the key "orthographic")"));
    EXPECT_TRUE(mentions(error_with("/cameras/1/orthographic/ymag", 0), "must not be 0"));
}

TEST_F(GltfNodes, HaveInstancesUpToTheLimit) {
    const Json attributes{{"TRANSLATION", file.add_accessor("VEC3", {1, 0, 0, 2, 0, 0})},
                          {"ROTATION", file.add_accessor<std::int8_t>("VEC4", {0, 0, 0, 127, 0, 0, 127, 0}, true)}};
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = attributes;
    const std::vector<Pose> instances = read().nodes[0].instances;
    ASSERT_EQ(instances.size(), 2);
    EXPECT_TRUE(is_near(instances[1].apply({1, 1, 1}), {1, -1, 1}));
    EXPECT_TRUE(mentions(error_with("/accessors/3/count", 1), "has 1 elements, but another has 2"));
    const Json many{{"componentType", 5120}, {"type", "VEC4"}, {"count", 10'000'000}};
    EXPECT_TRUE(mentions(error_with("/accessors/4", many), "beyond the limit of 10^7"));
}

TEST_F(GltfAnimations, NameWhatTheyDriveByAPointer) {
    file.add_channel({{"node", 0}, {"path", "Weights"}}, {0, 1}, "SCALAR", std::vector<float>(12), "CUBICSPLINE");
    file.add_channel(Json::parse(R"({"path": "pointer", "extensions": {"KHR_animation_pointer":
        {"pointer": "/materials/0/emissiveFactor"}}})"),
                     {2}, "VEC3", {1, 2, 3}, "STEP");
    file.add_channel({{"path", "scale"}}, {0}, "VEC3", {1, 1, 1});
    const std::vector<GltfChannel> channels = read().animations.at(0).channels;
    ASSERT_EQ(channels.size(), 2);
    EXPECT_EQ(channels[0].pointer, "/nodes/0/weights");
    EXPECT_EQ(channels[0].sampler->width, 2);
    EXPECT_EQ(channels[0].sampler->interpolation, GltfSampler::Interpolation::cubic_spline);
    EXPECT_EQ(channels[1].pointer, "/materials/0/emissiveFactor");
    EXPECT_EQ(channels[1].sampler->values, (std::vector<float>{1, 2, 3}));
    EXPECT_EQ(channels[1].sampler->interpolation, GltfSampler::Interpolation::step);
    EXPECT_TRUE(warned_only("/animations/0/channels/2/target: channels are left out"));
}

TEST_F(GltfAnimations, RefuseKeysThatDoNotAddUp) {
    file.add_channel({{"node", 0}, {"path", "scale"}}, {0, 1}, "VEC3", {1, 1, 1, 2, 2, 2});
    const std::string at = "/animations/0/samplers/0";
    const int backwards = file.add_accessor("SCALAR", {1, 0.5});
    EXPECT_TRUE(
        mentions(error_with(at + "/input", backwards), at + "/input: its times must be in order, but 0.5 follows 1"));
    EXPECT_TRUE(mentions(error_with(at + "/interpolation", "CUBICSPLINE"), "has 2 elements, but 2 times need 6"));
    EXPECT_TRUE(mentions(error_with(at + "/interpolation", "SMOOTH"), at + "/interpolation: unknown value"));
}

}  // namespace
}  // namespace smear
