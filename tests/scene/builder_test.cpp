#include "scene/builder.hpp"

#include "animation/keying.hpp"
#include "scene/fields.hpp"
#include "support/messages.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

Mesh card_mesh() { return make_quad({{{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}}}); }

std::unique_ptr<Link> link_to(std::string name, ChaseSettings chase = {}) {
    return std::make_unique<Link>(Link{.target_name = std::move(name), .chase = std::move(chase)});
}

TEST(Builder, GivesThePixelsOfItsJsonTwin) {
    SceneBuilder builder({.is_sequence = true, .fps = 2, .frame_count = 2});
    builder.set_settings({.width = 16, .height = 16, .max_samples = 4, .filter = PixelFilter::box});
    builder.set_environment({.color = Rgb::all(0.5F)});
    builder.set_camera({.look_from = Vec3d{0, 1, 4},
                        .vfov = animate_by_keys(camera_fields[3], {{0, {50}}, {1, {30}}}),
                        .follow = {nullptr, link_to("ball", {.half_life = 0.1})}},
                       "stand");
    const std::uint32_t clay = builder.add_material({.albedo = Rgb{0.75F, 0.25F, 0.5F}}),
                        lamp = builder.add_material({.emission = Rgb::all(3)});
    const NodeId stand = builder.add_node({.name = "stand", .rotate = Vec3d{0, 20, 0}});
    const NodeId card = builder.add_node({.parent = stand, .translate = Vec3d{-1, 0, -2}, .aim = link_to("ball")});
    builder.add_object({card, std::make_shared<const Mesh>(card_mesh()), clay});
    const AnimatedValue flight =
        animate_by_keys(pose_fields[0], {{0, {}, Curve::named(Easing::ease_out)}, {1, {2, 1, 0}}});
    builder.add_object({builder.add_node({.name = "ball", .translate = flight}), Sphere{{}, 0.5}, lamp});
    const Image built = render_scene(std::move(builder).finish());

    EXPECT_GT(mean_of(built), 0.6);
    EXPECT_TRUE(same_pixels(built, render_text("{" + render_block(16, 4) + R"(,
        "animation": {"end": 1, "fps": 2}, "environment": {"color": 0.5},
        "camera": {"look_from": [0, 1, 4], "parent": "stand", "follow": {"look_at": {"target": "ball", "half_life": 0.1}},
                   "keyframes": [{"time": 0, "vfov": 50}, {"time": 1, "vfov": 30}]},
        "materials": {"clay": {"albedo": [0.75, 0.25, 0.5]}, "lamp": {"emission": 3}},
        "graph": [{"name": "stand", "transform": {"rotate": [0, 20, 0]}, "children": [
                      {"material": "clay", "transform": {"translate": [-1, 0, -2], "aim": {"target": "ball"}}, )" +
                                               unit_card + R"(}]},
                  {"name": "ball", "type": "sphere", "radius": 0.5, "material": "lamp", "transform": {"keyframes": [
                      {"time": 0, "curve": "ease-out"}, {"time": 1, "translate": [2, 1, 0]}]}}]})")));
}

/// With a camera, a material, and a node named "first".
SceneBuilder started_builder() {
    SceneBuilder builder;
    builder.set_camera({.look_from = Vec3d{0, 0, 1}});
    builder.add_material({});
    builder.add_node({.name = "first"});
    return builder;
}

template <class Action>
void expect_refused(std::string_view message, const Action& action) {
    EXPECT_TRUE(mentions(error_from([&] {
                             SceneBuilder builder = started_builder();
                             action(builder);
                             (void)std::move(builder).finish();
                         }),
                         message));
}

void expect_node_refused(std::string_view message, NodeSetup node) {
    expect_refused(message, [&](SceneBuilder& builder) { builder.add_node(std::move(node), "door"); });
}

TEST(Builder, RefusesBadNodesAndLinks) {
    expect_node_refused("door/parent: there is no node 1", {.parent = 1});
    expect_node_refused("door/translate: must be a number, but is NaN", {.translate = Vec3d{0, not_a_number, 0}});
    expect_node_refused("door/scale: inf is beyond the limit of 1e15", {.scale = Vec3d{1, 1, infinity}});
    const auto matrix = std::make_shared<const Affine>();
    expect_node_refused("door/matrix: needs a node that multiplies", {.matrix = matrix});
    expect_node_refused("matrix and rotate exclude each other",
                        {.composition = Composition::matrix, .rotate = Vec3d{1, 0, 0}, .matrix = matrix});
    expect_node_refused("door/matrix: must be a number",
                        {.composition = Composition::matrix,
                         .matrix = std::make_shared<const Affine>(Affine{.translation = {not_a_number}})});
    expect_node_refused(R"(door/aim/target: no node is named "frist"; did you mean "first"?)",
                        {.aim = link_to("frist")});
    expect_node_refused(R"(door/follow/target: "first" is ambiguous)", {.name = "first", .follow = link_to("first")});
    expect_node_refused(R"(door/follow/target: "me" depends on this node)", {.name = "me", .follow = link_to("me")});
    expect_node_refused("door/aim/target: there is no node 2", {.aim = std::make_unique<Link>(Link{.target = 2})});
    expect_node_refused("door/aim/half_life: must be at least 0", {.aim = link_to("first", {.half_life = -1})});
    expect_node_refused("door/aim: only a follow", {.aim = link_to("first", {.spring = SpringSettings{}})});
    expect_node_refused("door/follow/spring/tension: must be above 0",
                        {.follow = link_to("first", {.spring = SpringSettings{0}})});
    expect_node_refused("door/follow: would run for 4000 s",
                        {.follow = link_to("first", {.start = -4000, .half_life = 1})});
    expect_refused("nested deeper than the limit of 1000", [](SceneBuilder& builder) {
        for (NodeId node = 0; node < 1000;) node = builder.add_node({.parent = node});
    });
}

TEST(Builder, RefusesBadCameras) {
    const auto refused = [](std::string_view message, CameraSetup camera, std::optional<std::string> parent = {}) {
        expect_refused(message, [&](SceneBuilder& builder) { builder.set_camera(std::move(camera), parent); });
    };
    const Vec3d away{0, 0, 1};
    refused("camera/look_at: look_at is the same point", {});
    refused("camera/vup: vup is zero or lies along", {.look_from = away, .vup = away});
    refused("camera/vfov: must be above 0 and below 180", {.look_from = away, .vfov = 180});
    refused("camera/focus_distance: must be a number", {.look_from = away, .focus_distance = not_a_number});
    refused("camera/parent: there is no node 1", {.parent = 1, .look_from = away});
    refused("camera/parent: no node is named", {.look_from = away}, "crane");
    refused("camera/follow/look_at/target: no node is named", {.follow = {nullptr, link_to("ball")}});
    EXPECT_TRUE(mentions(error_from([] { (void)SceneBuilder().finish(); }), "has no camera"));
}

TEST(Builder, RefusesBadObjectsAndMeshes) {
    const auto refused = [](std::string_view message, const Object& object) {
        expect_refused(message, [&](SceneBuilder& builder) { builder.add_object(object, "flag"); });
    };
    refused("flag: there is no node 1", {.node = 1});
    refused("flag/material: there is no material 1", {.material = 1});
    refused("flag/radius: must be above 0", {.shape = Sphere{.radius = 0}});
    refused("flag/center: must be a number", {.shape = Sphere{{not_a_number}}});
    refused("flag: the mesh is missing", {.shape = MeshPointer()});

    const auto deformed = [&](std::string_view message, const Deformation& deformation,
                              std::uint32_t joint = no_index) {
        Mesh mesh = card_mesh();
        if (joint != no_index) mesh.influences.resize(mesh.positions.size(), {joint, 1});
        refused(message, {.shape = std::make_shared<const Mesh>(mesh),
                          .deformation = std::make_shared<const Deformation>(deformation)});
    };
    deformed("flag/joints: there is no node 1", {.joints = {{1}}}, 0);
    deformed("flag/joints: must be a number", {.joints = {{0, {.translation = {not_a_number}}}}}, 0);
    deformed("flag/joints: there is no joint 1", {.joints = {{0}}}, 1);
    deformed("flag/joints: the mesh has no influences", {.joints = {{0}}});
    deformed("flag/weights: must be one for each of the mesh's 0 morphs", {.weights = {1.0}});
    refused("flag: only a mesh can deform", {.deformation = std::make_shared<const Deformation>()});

    const auto spoiled = [&](std::string_view message, void (*spoil)(Mesh&)) {
        Mesh mesh = card_mesh();
        spoil(mesh);
        refused(message, {.shape = std::make_shared<const Mesh>(mesh), .uses_material_slots = true});
    };
    spoiled("flag/positions/2: inf is beyond", [](Mesh& mesh) { mesh.positions[2].z = infinity_f; });
    spoiled("flag/uvs/1: must be a number", [](Mesh& mesh) { mesh.uvs[1].y = std::nanf(""); });
    spoiled("flag/normals/0: must be of unit length", [](Mesh& mesh) { mesh.normals = {{0, 2, 0}}; });
    spoiled("flag/triangles/1: index 4 is out of range", [](Mesh& mesh) { mesh.triangles[1][2] = 4; });
    spoiled("flag/triangles/0: index 4294967295", [](Mesh& mesh) { mesh.triangles[0][0] = no_index; });
    spoiled("flag/uv_corners/0: index 4294967295", [](Mesh& mesh) { mesh.uv_corners[0][1] = no_index; });
    spoiled("flag/normal_corners/0: index 2", [](Mesh& mesh) { mesh.normal_corners = mesh.triangles; });
    spoiled("flag/normal_corners: must be empty or have one", [](Mesh& mesh) { mesh.normal_corners = {{no_index}}; });
    spoiled("flag/uv_corners: must be empty or have one", [](Mesh& mesh) { mesh.uv_corners.pop_back(); });
    spoiled("flag/material_slots: must be empty or have one", [](Mesh& mesh) { mesh.material_slots = {0}; });
    spoiled("flag/material: there is no material 4294967295", [](Mesh& mesh) { mesh.material_slots = {0, no_index}; });
}

TEST(Builder, RefusesEveryPropertyOutOfItsRange) {
    for (const Property<Material>& property : material_properties) {
        Material material;
        material.*property.animated = -2e15;
        expect_refused(fmt::format("clay: {}: ", property.field.name),
                       [&](SceneBuilder& builder) { builder.add_material(material, "clay"); });
    }
    expect_refused("sky: intensity",
                   [](SceneBuilder& builder) { builder.set_environment({.intensity = not_a_number}, "sky"); });
    expect_refused("sky: direction",
                   [](SceneBuilder& builder) { builder.set_environment({.sun = Sun{Vec3d{}}}, "sky"); });
}

TEST(Builder, RefusesBadSettingsAndTimelines) {
    for (const auto& refusal : std::vector<std::pair<std::string, RenderSettings>>{
             {"render/image: 0x450", {.width = 0}},
             {"render/max_samples: must be at least 1", {.max_samples = 0}},
             {"render/max_depth: 100001 is beyond the limit", {.max_depth = 100'001}},
             {"render/noise_threshold", {.noise_threshold = not_a_number}},
             {"render/min_samples", {.min_samples = 0}},
             {"render/adaptive_step", {.adaptive_step = 0}},
             {"render/threads", {.threads = -1}},
             {"render/tile_size", {.tile_size = 0}},
             {"render/exposure", {.display = {101}}},
             {"render/clamp_indirect", {.clamp_indirect = -1}}})
        expect_refused(refusal.first, [&](SceneBuilder& builder) { builder.set_settings(refusal.second); });
    for (const auto& refusal :
         std::vector<std::pair<std::string, Timeline>>{{"animation/shutter_close: must not precede", {.still = {1, 0}}},
                                                       {"animation/shutter_open", {.still = {not_a_number, 0}}},
                                                       {"animation/start", {.start = infinity}},
                                                       {"animation/fps", {.fps = 0}},
                                                       {"animation/first_frame", {.first_frame = 2'000'000'000}},
                                                       {"animation/frame_count", {.frame_count = 0}},
                                                       {"animation/shutter_angle", {.shutter_angle = 361}},
                                                       {"animation/shutter_ramp", {.shutter_ramp = 0.6}},
                                                       {"animation/rolling_shutter", {.rolling_shutter = -1}}})
        EXPECT_TRUE(mentions(error_from([&] { const SceneBuilder builder(refusal.second); }), refusal.first));
    expect_refused("skybox: needs a box", [](SceneBuilder& builder) { builder.set_skybox({}); });
}

TEST(Builder, RefusesKeysAndGatesThatCannotBePlayed) {
    const auto refused = [](std::string_view message, const std::vector<Key>& keys, const Keying& keying = {}) {
        EXPECT_TRUE(mentions(error_from([&] { animate_by_keys(pose_fields[1], keys, keying, "spin"); }), message));
    };
    refused("spin/keyframes: needs at least one key", {});
    refused("key 1 is at 0", {{1}, {0}});
    refused("key 0 is at nan", {{not_a_number}});
    refused("spin/keyframes: must be a number", {{0, {not_a_number}}});
    refused("limit of 1e6 turns", {{0}, {1, {4e8}}});
    refused("a curve must be finite", {{0, {}, Curve::bezier(0, not_a_number, 1, 1)}});
    refused("a curve must be finite", {{0, {}, Curve::bezier(-1, 0, 1, 1)}});
    refused("spin/loop: needs keys at different times", {{0}, {0, {1}}}, {Loop::repeat});
    refused("spin/spring/tension", {{0}}, {.spring = SpringSettings{0}});
    refused("spin/spring/velocity", {{0}}, {.spring = SpringSettings{}, .velocity = {infinity}});
    refused("spin/bounce/decay", {{0}}, {.bounce = BounceSettings{.decay = -1}});
    for (const auto& refusal : std::vector<std::pair<std::string, Gate>>{
             {"gate/duration", {.duration = 0}},
             {"gate/toggles/1: toggles must be sorted", {.toggles = {1, 0}}},
             {"gate/open: must be above 0 and below 180", {.closed = {40}, .open = {200}}}})
        EXPECT_TRUE(
            mentions(error_from([&] { animate_by_gate(camera_fields[3], refusal.second, {}); }), refusal.first));
}

TEST(Builder, KeepsNothingOfWhatItRefused) {
    SceneBuilder builder = started_builder();
    EXPECT_THROW(builder.add_node({.follow = link_to("nobody"), .aim = link_to("first", {.half_life = -1})}),
                 InputError);
    EXPECT_THROW(builder.set_camera({.follow = {link_to("nobody"), link_to("first", {.snap = -1})}}), InputError);
    EXPECT_THROW(builder.add_object({.material = 1}), InputError);
    const Scene scene = std::move(builder).finish();
    EXPECT_EQ(scene.rig->size(), 1U);
    EXPECT_TRUE(scene.objects.empty());
}

}  // namespace
}  // namespace smear
