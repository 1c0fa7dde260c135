#include "film/cryptomatte.hpp"
#include "inspect/scene_stats.hpp"
#include "support/gltf_scenes.hpp"
#include "support/messages.hpp"
#include "support/near.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

/// The square "Head", which "slide" takes along X, "rise" along Y, and "grow" scales.
class PlacedGltf : public testing::Test {
protected:
    PlacedGltf() {
        file.add_square();
        add_gltf_node(file, R"({"name": "Head", "mesh": 0})");
        file.add_channel({{"node", 0}, {"path", "translation"}}, {0, 1}, "VEC3", {0, 0, 0, 4, 0, 0});
        file.add_channel({{"node", 0}, {"path", "translation"}}, {0, 1}, "VEC3", {0, 0, 0, 0, 4, 0}, "LINEAR", 1);
        file.add_channel({{"node", 0}, {"path", "scale"}}, {0, 2}, "VEC3", {1, 1, 1, 3, 3, 3}, "LINEAR", 2);
        for (int i = 0; i < 3; ++i) file.json["animations"][i]["name"] = std::array{"slide", "rise", "grow"}[i];
    }

    [[nodiscard]] LoadedScene load(std::string_view more) const { return load_beside_gltf(file, gltf_graph(more)); }
    static Affine matrix(const LoadedScene& loaded, double time, std::string_view name = "Head") {
        return loaded.whole.rig->world_matrix(find_node(*loaded.whole.rig, name), time);
    }
    [[nodiscard]] Vec3d corner(std::string_view more, double time) const {
        return matrix(load(more), time).apply({0, 0, 1});
    }

    GltfFile file;
};

TEST_F(PlacedGltf, PlayTheAnimationsThatAreChosen) {
    EXPECT_TRUE(is_near(corner("", 1), {4, 0, 2}));
    EXPECT_TRUE(mentions(load("").warnings.at(0), R"(is not played: "rise")"));
    EXPECT_EQ(load("").animations, (std::vector<std::string>{"slide", "rise", "grow"}));
    EXPECT_TRUE(is_near(corner(R"("animation": "rise")", 1), {0, 4, 1}));
    EXPECT_TRUE(is_near(corner(R"("animation": [1, "grow"])", 1), {0, 4, 2}));
    EXPECT_TRUE(load(R"("animation": [1, "grow"])").warnings.empty());
    EXPECT_TRUE(is_near(corner(R"("animation": [1, 0])", 1), {0, 4, 1}));
    EXPECT_TRUE(mentions(load(R"("animation": [1, 0])").warnings.at(0), "/nodes/0/translation"));
    EXPECT_FALSE(load(R"("animation": null)").whole.varies());
}

TEST_F(PlacedGltf, RunLateAndLoopOverTheLastKeyOfAll) {
    EXPECT_TRUE(is_near(corner(R"("delay": 1, "speed": 0.5)", 2), {2, 0, 1.5}));
    EXPECT_TRUE(is_near(corner(R"("loop": "repeat")", 3.5), {4, 0, 2.5}));
    EXPECT_TRUE(is_near(corner(R"("loop": "ping-pong")", 3.5), {2, 0, 1.5}));
    EXPECT_TRUE(is_near(corner(R"("delay": 2, "speed": -1)", 1.5), {2, 0, 1.5}));
}

TEST_F(PlacedGltf, RefuseWhatTheFileDoesNotHave) {
    for (const auto& refusal : std::vector<std::pair<std::string, std::string>>{
             {R"("animation": "rize")", R"(has no animation named "rize"; did you mean "rise"?)"},
             {R"("animation": [3])", "/graph/0/animation/0: there is no animation 3"},
             {R"("animation": true)", "expected the name or the index"},
             {R"("materials": {"fur": null})", R"(has no material named "fur")"},
             {R"("material": "fur")", R"(/graph/0/material: no material is named "fur")"},
             {R"("loop": "accumulate")", "/graph/0/loop"},
             {R"("loop": "repeat", "speed": 1e12)", "lower the speed"},
             {R"("light_scale": -1)", "/graph/0/light_scale"},
             {R"("repeat": {"count": 5000001})", "limit of 10^7"}})
        EXPECT_TRUE(mentions(error_from([&] { return load(refusal.first); }), refusal.second));
    add_gltf_keys(file, "/nodes/0/rotation", {0, 1});
    EXPECT_TRUE(mentions(error_from([&] { return load(""); }), "m.glb: /animations/0: each key of /nodes/0/rotation"));
}

TEST_F(PlacedGltf, MultiplyMatricesAndSoShear) {
    const int parent = add_gltf_node(file, R"({"scale": [2, 1, 1]})");
    add_gltf_node(file, R"({"name": "child", "rotation": [0, 0, 0.3826834323650898, 0.9238795325112867]})", parent);
    EXPECT_TRUE(is_near(matrix(load(""), 0, "child").columns[0], {sqrt(2.0), sqrt(0.5), 0}, 1e-7));
}

TEST_F(PlacedGltf, AnswerToPathsAmongCopiesThatShareAll) {
    const LoadedScene loaded = load_beside_gltf(file, R"("graph": [
        {"type": "gltf", "file": "m.glb", "name": "fox"},
        {"type": "gltf", "file": "./m.glb", "name": "cub", "animation": "rise"},
        {"type": "gltf", "file": "m.glb", "name": "pack", "repeat": {"count": 3, "delay": 0.25}, "children": [
            {"name": "hat", "transform": {"follow": {"target": "pack/Head"}}}]},
        {"name": "tag", "transform": {"follow": {"target": "cub/Head"}}}])");
    EXPECT_TRUE(is_near(matrix(loaded, 1, "fox/Head").translation, {4, 0, 0}));
    EXPECT_TRUE(is_near(matrix(loaded, 1, "tag").translation, {0, 4, 0}));
    for (const char* name : {"pack[2]/Head", "Head[2]", "hat[2]"})
        EXPECT_TRUE(is_near(matrix(loaded, 1, name).translation, {2, 0, 0})) << name;
    for (const char* name : {"Head", "pack/Head"})
        EXPECT_TRUE(mentions(error_from([&] { matrix(loaded, 0, name); }), "is ambiguous"));
    EXPECT_TRUE(mentions(error_from([&] { matrix(loaded, 0, "tag/Head"); }), "no node is named"));
    for (const Object& object : loaded.whole.objects) {
        EXPECT_EQ(std::get<MeshPointer>(object.shape), std::get<MeshPointer>(loaded.whole.objects[0].shape));
        EXPECT_EQ(object.material, loaded.whole.objects[0].material);
    }
    Image image;
    MatteNames(loaded.whole, row_of_pass("cryptomatte")).describe(image);
    const auto manifest =
        std::ranges::find_if(image.metadata, [](const auto& entry) { return entry.first.ends_with("manifest"); });
    for (const char* name : {R"("fox/Head")", R"("cub/Head")", R"("Head[1]")"})
        EXPECT_TRUE(mentions(manifest->second, name));
    // The scene's own name comes first.
    EXPECT_TRUE(is_near(matrix(load(R"("name": "Head")"), 1).translation, {}));
}

TEST_F(PlacedGltf, FitThePoseAtTheFilesTimeZero) {
    add_gltf_node(file, R"({"mesh": 0, "translation": [0, 6, 0]})");
    const Box3d box = scene_stats(load(R"("auto_fit": true, "speed": 2)").whole).bounds;
    EXPECT_TRUE(is_near(box.low, {-0.25, -1, 0}));
    EXPECT_TRUE(is_near(box.high, {0.25, 1, 0}));
    EXPECT_TRUE(is_near(matrix(load(R"("auto_fit": true, "delay": -1)"), 0).translation, {1, -0.75, 0}));
}

TEST_F(PlacedGltf, StandAtEachInstanceAndCountThemTowardTheLimit) {
    const int places = file.add_accessor("VEC3", {0, 0, 1, 0, 0, 2, 0, 5, 3});
    file.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = places;
    const SceneStats survey = scene_stats(load(R"("delay": -1)").whole);
    EXPECT_EQ(survey.instances, 3U);
    EXPECT_TRUE(is_near(survey.bounds.low, {2, -2, 2}));
    EXPECT_TRUE(is_near(survey.bounds.high, {6, 12, 6}));
    EXPECT_TRUE(mentions(error_from([&] { return load(R"("repeat": {"count": 2000001})"); }), "limit of 10^7"));
}

TEST_F(PlacedGltf, MorphAndSkinEachCopyByItsOwnJointsAndClock) {
    const GltfFile::Json added{
        {"JOINTS_0", file.add_accessor<std::uint8_t>("VEC4", std::vector<std::uint8_t>(16))},
        {"WEIGHTS_0", file.add_accessor("VEC4", {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0})}};
    const int wider = file.add_accessor("VEC3", {0, 0, 0, 2, 0, 0, 2, 0, 0, 0, 0, 0}), mesh = file.add_square();
    file.primitive(mesh)["attributes"].update(added);
    file.primitive(mesh)["targets"] = {{{"POSITION", wider}}, {{"POSITION", wider}}};
    // Its joint is in no scene, and its own transform counts for nothing.
    file.json["nodes"][0].erase("mesh");
    file.json["scenes"][0]["nodes"].clear();
    file.add("skins", {{"joints", {0}}});
    const int body = add_gltf_node(file, R"({"mesh": 1, "skin": 0, "translation": [50, 0, 0]})");
    file.add_channel({{"node", body}, {"path", "weights"}}, {0, 1}, "SCALAR", {0, 0, 0, 1});
    const SceneStats survey =
        scene_stats(load(R"("animation": 0, "repeat": {"count": 2, "delay": -0.5, "translate": [0, 0, 3]})").whole);
    EXPECT_EQ(survey.animated_instances, 2U);
    EXPECT_NEAR(survey.area, 4 + 6, 1e-9);
    EXPECT_TRUE(is_near(survey.bounds.low, {-1, -1, 0}));
    EXPECT_TRUE(is_near(survey.bounds.high, {4, 1, 3}));
}

/// Two triangles in one mesh, which glow red on the left and green on the right.
GltfFile glowing_pair() {
    GltfFile file;
    for (const float x : {-1.0F, 1.0F}) file.add_mesh({0, 9 * x, 0, 0, -9 * x, 0, 9 * x, 0, 0});
    file.primitive(1)["material"] = 0;
    file.primitive(0)["material"] = 1;
    file.json["meshes"][0]["primitives"].push_back(file.primitive(1));
    file.json["materials"] = GltfFile::Json::parse(
        R"([{"name": "right", "emissiveFactor": [0, 1, 0]}, {"name": "left", "emissiveFactor": [1, 0, 0], "alphaMode": "BLEND"}])");
    add_gltf_node(file, R"({"mesh": 0})");
    return file;
}

std::array<Vec3d, 2> halves_of(const GltfFile& file, std::string_view more, LoadedScene* kept = nullptr) {
    const LoadedScene loaded = load_beside_gltf(
        file, fmt::format(R"({}}}, {}, "materials": {{"blue": {{"emission": [0, 0, 1]}}, "dim": {{"emission":
            {{"keyframes": [{{"time": 0, "value": 0.25}}, {{"time": 1, "value": 1}}]}}}}}}, {})",
                          flat_camera, render_block(2, 256), gltf_graph(more)));
    if (kept != nullptr) *kept = loaded;
    const Image image = render_scene(loaded.whole);
    const auto at = [&](int x) {
        return Vec3d{pixel_of(image, x, 0), pixel_of(image, x, 0, "G"), pixel_of(image, x, 0, "B")};
    };
    return {at(0), at(1)};
}

void expect_halves(const std::array<Vec3d, 2>& found, const Vec3d& left, const Vec3d& right) {
    EXPECT_TRUE(is_near(found[0], left, 0.02));
    EXPECT_TRUE(is_near(found[1], right, 0.02));
}

TEST(GltfNodeMaterials, GiveWayToTheScenesOwn) {
    const GltfFile file = glowing_pair();
    expect_halves(halves_of(file, ""), {1, 0, 0}, {0, 1, 0});
    expect_halves(halves_of(file, R"("material": "blue")"), {0, 0, 1}, {0, 0, 1});
    expect_halves(halves_of(file, R"("materials": {"right": "blue"})"), {1, 0, 0}, {0, 0, 1});
    expect_halves(halves_of(file, R"("material": "blue", "materials": {"left": "none"})"), {}, {0, 0, 1});
    expect_halves(halves_of(file, R"("visible": false)"), {}, {});
    expect_halves(halves_of(file, R"("present": false, "children": [{"type": "box"}])"), {}, {});
}

TEST(GltfNodeMaterials, FollowPointersOnTheNodesClock) {
    GltfFile file = glowing_pair();
    add_gltf_keys(file, "/materials/0/emissiveFactor", {0, 1, 0, 1, 1, 0});
    add_gltf_keys(file, "/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", {1, 3});
    add_gltf_keys(file, "/materials/1/pbrMetallicRoughness/baseColorFactor", {1, 1, 1, 1, 1, 1, 1, 0});
    add_gltf_keys(file, "/materials/1/alphaCutoff", {0, 1});
    LoadedScene loaded;
    expect_halves(halves_of(file, R"("delay": -0.5)", &loaded), {0.5, 0, 0}, {1, 2, 0});
    ASSERT_EQ(loaded.warnings.size(), 1U);
    EXPECT_TRUE(mentions(loaded.warnings[0], "stay still: /materials/1/alphaCutoff"));
    expect_halves(halves_of(file, R"("delay": -0.5, "materials": {"left": "dim"})"), Vec3d::all(0.25), {1, 2, 0});
}

/// The light that a white card at z = 0 sends back under those of `file`.
Image card_under(const GltfFile& file, std::string_view more = "", std::string_view moved = "[0, 0, 0]") {
    const LoadedScene loaded = load_beside_gltf(
        file, fmt::format(R"({}, "parent": "card"}}, {}, "materials": {{"white": {{}}}}, "graph": [{{"name": "card", {},
            "material": "white", "transform": {{"translate": {}}}}}, {{"type": "gltf", "file": "m.glb"{}}}])",
                          flat_camera, render_block(9, 64), unit_card, moved, more));
    EXPECT_TRUE(loaded.warnings.empty());
    return render_scene(loaded.whole);
}

TEST(GltfNodeLights, ShineAlongMinusZInCandela) {
    GltfFile file;
    add_gltf_light(file,
                   R"({"type": "spot", "intensity": 6830, "spot": {"innerConeAngle": 0.1, "outerConeAngle": 0.15}})",
                   R"({"translation": [0, 0, 5]})");
    EXPECT_NEAR(pixel_of(card_under(file), 4, 4), 10 / (25 * pi), 1e-3);
    EXPECT_EQ(pixel_of(card_under(file), 0, 0), 0);
    EXPECT_NEAR(pixel_of(card_under(file, R"(, "light_scale": 0.001)"), 4, 4), 6.83 / (25 * pi), 1e-3);
    add_gltf_keys(file, "/extensions/KHR_lights_punctual/lights/0/color", {1, 1, 1, 0, 1, 1});
    add_gltf_keys(file, "/extensions/KHR_lights_punctual/lights/0/intensity", {0, 6830});
    add_gltf_keys(file, "/extensions/KHR_lights_punctual/lights/0/spot/outerConeAngle", {0.15F, 1});
    const Image later = card_under(file, R"(, "delay": -0.5)");
    EXPECT_NEAR(pixel_of(later, 4, 4), 2.5 / (25 * pi), 1e-3);
    EXPECT_GT(pixel_of(later, 0, 0), 0);
}

TEST(GltfNodeLights, ThatAreDirectionalLightAllAlikeWhereverAndHoweverLarge) {
    GltfFile file;
    add_gltf_light(file, R"({"type": "directional", "intensity": 683})",
                   R"({"translation": [3, 0, -7], "scale": [0.01, 0.01, 0.01]})");
    const int turning = add_gltf_light(file, R"({"type": "directional", "intensity": 1366, "color": [0, 1, 0]})", "{}");
    file.add_channel({{"node", turning}, {"path", "rotation"}}, {0, 1}, "VEC4", {0, 0, 0, 1, 0, 0.5F, 0, 0.8660254F});
    for (const char* moved : {"[0, 0, 0]", "[900, 0, 500]"}) {
        const Image image = card_under(file, R"(, "delay": -1)", moved);
        // Each sample takes one of the two lights.
        EXPECT_NEAR(mean_of(image), 1 / pi, 2e-3);
        EXPECT_NEAR(mean_of(image, "G"), 2 / pi, 4e-3);
    }
    file.add_channel({{"node", turning}, {"path", "scale"}}, {0, 1}, "VEC3", {1, 1, 1, 2, 2, 2});
    EXPECT_TRUE(
        mentions(load_beside_gltf(file, flat_camera + R"(}, "animation": {"end": 1}, )" + gltf_graph()).warnings.at(0),
                 "a directional light is off"));
}

TEST(SequenceNodes, RunLateInEachCopyAndNeedTheirFrames) {
    const TempFolder folder;
    folder.write("m.00.obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nf 1 2 3\n");
    folder.write("m.02.obj", "v 0 0 0\nv 5 0 0\nv 0 2 0\nf 1 2 3\n");
    const auto load = [&](std::string_view more) {
        return load_scene(folder.write("s.json", fmt::format(R"({{"animation": {{"end": 2, "fps": 1}}, "graph": [
            {{"type": "obj", "file": "m.##.obj", "auto_fit": false, "repeat": {{"count": 2, "delay": -1}}{}}}]}})",
                                                             more)));
    };
    const SceneStats survey = scene_stats(load(R"(, "frames": "0,2")").whole);
    EXPECT_NEAR(survey.area, 1 + 3, 1e-6);
    EXPECT_EQ(survey.animated_instances, 2U);
    EXPECT_TRUE(mentions(error_from([&] { load(""); }), R"(needs its numbers too, as in "frames")"));
}

TEST(GltfNodeFiles, AllCountTowardTheFingerprintAndAreToldFromOtherFormats) {
    GltfFile file;
    file.add_node({{"mesh", file.add_square()}});
    const TempFolder folder;
    const auto load = [&](const std::string& name) {
        return load_scene(
            folder.write("s.json", fmt::format(R"({{"graph": [{{"type": "gltf", "file": "{}"}}]}})", name)));
    };
    folder.write("m.gltf", file.gltf("m.bin"));
    folder.write("m.bin", file.buffer);
    const std::uint64_t before = load("m.gltf").fingerprint;
    file.buffer[0] = 1;
    folder.write("m.bin", file.buffer);
    EXPECT_NE(load("m.gltf").fingerprint, before);
    folder.write("m.obj", "v 0 0 0\n");
    folder.write("ply.glb", "ply\nformat ascii 1.0\n");
    EXPECT_TRUE(mentions(error_from([&] { load("m.obj"); }), R"(place it with "type": "obj")"));
    EXPECT_TRUE(mentions(error_from([&] { load("ply.glb"); }), "PLY files are not supported"));
}

}  // namespace
}  // namespace smear
