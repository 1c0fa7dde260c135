#include "scene/cuts.hpp"
#include "scene/extent.hpp"
#include "scene/posed_mesh.hpp"
#include "scene/view.hpp"
#include "support/gltf_scenes.hpp"
#include "support/messages.hpp"
#include "support/near.hpp"
#include "support/pictures.hpp"
#include "support/random_motion.hpp"

namespace smear {
namespace {

GltfFile two_cameras() {
    GltfFile file;
    file.json["cameras"] =
        GltfFile::Json::parse(R"([{"type": "perspective", "perspective": {"yfov": 0.5, "znear": 0.1}},
        {"type": "orthographic", "orthographic": {"xmag": 9, "ymag": 2, "znear": 0, "zfar": 9}}])");
    add_gltf_node(file, R"({"name": "plan", "camera": 1, "translation": [0, 0, 5]})");
    const int arm = add_gltf_node(
        file, R"({"name": "arm", "rotation": [0, 0.7071067811865476, 0, 0.7071067811865476], "scale": [2, 2, 2]})");
    add_gltf_node(file, R"({"camera": 0, "translation": [0, 1, 3]})", arm);
    add_gltf_keys(file, "/cameras/0/perspective/yfov", {0.5, 1});
    file.add_node({{"mesh", file.add_square()}});
    return file;
}

TEST(FileCameras, TheFirstServesUnlessAnotherIsUsed) {
    const LoadedScene loaded = load_beside_gltf(two_cameras(), gltf_graph());
    ASSERT_EQ(loaded.cameras.size(), 2U);
    EXPECT_EQ(loaded.cameras[0].name, "camera_0");
    const View view = make_view(loaded.whole.rig->camera(0.5));
    EXPECT_TRUE(is_near(view.origin, {6, 2, 0}, 1e-6));
    EXPECT_TRUE(is_near(view.forward, {-1, 0, 0}, 1e-6));
    EXPECT_NEAR(view.half_height, std::tan(0.375), 1e-9);

    const LoadedScene plan = load_beside_gltf(
        two_cameras(),
        R"("camera": {"use": "plan", "aperture_radius": 0.01, "focus_distance": 5, "shutter_close": 1}, )" +
            render_block(8, 4) + ", " + gltf_graph());
    const CameraState camera = plan.whole.rig->camera(0);
    EXPECT_EQ(camera.ortho_height, 4);
    EXPECT_EQ(camera.aperture_radius, 0.01);
    EXPECT_EQ(plan.whole.timeline.still.end, 1);
}

TEST(FileCameras, AreRefusedWhereTheyCannotBeUsed) {
    for (const auto& refusal : std::vector<std::pair<std::string, std::string>>{
             {R"("use": "pla")", R"(/camera/use: no node is named "pla"; did you mean "plan"?)"},
             {R"("use": "arm")", R"(/camera/use: the node "arm" has no camera)"},
             {R"("use": "plan", "vfov": 20)", "/camera/vfov: use and vfov exclude each other"},
             {R"("use": "plan", "keyframes": [{"time": 0, "look_at": [1, 0, 0]}])", "use and look_at exclude"},
             {R"("look_from": [0, 0, 1], "look_at": [0, 0, 0], "ortho_height": 0)", "/camera/ortho_height"}}) {
        const std::string members = R"("camera": {)" + refusal.first + "}, " + gltf_graph();
        EXPECT_TRUE(mentions(error_from([&] { load_beside_gltf(two_cameras(), members); }), refusal.second));
    }
}

/// The unit card, `depth` ahead of an orthographic camera.
Scene ortho_scene(std::string_view camera, double depth, std::string_view more = "") {
    return load_scene_text(
               fmt::format(R"({{"camera": {{"look_from": [0, 0, {}], "look_at": [0, 0, 0], {}}}, {},
        "graph": [{{{}{}}}]}})",
                           depth, camera,
                           render_block(16, 64, R"("transparent_background": true, "passes": ["depth", "motion"])"),
                           unit_card, more))
        .whole;
}

TEST(Orthographic, ShowsOneSizeAtEveryDepth) {
    for (const double depth : {0.5, 4000.0}) {
        const Image image = render_scene(ortho_scene(R"("ortho_height": 4)", depth));
        EXPECT_NEAR(mean_of(image, "A"), 0.25, 1e-4);
        EXPECT_NEAR(pixel_of(image, 4, 11, "Z"), depth, depth * 1e-5);
    }
}

TEST(Orthographic, BlursAZoomAndWhatIsOutOfFocus) {
    // The mean of (2 / h)^2 as h runs from 2 to 4.
    const std::string zoom =
        R"("shutter_close": 1, "keyframes": [{"time": 0, "ortho_height": 2}, {"time": 1, "ortho_height": 4}])";
    EXPECT_NEAR(mean_of(render_scene(ortho_scene(zoom, 3)), "A"), 0.5, 5e-3);
    const std::string lens = R"("ortho_height": 4, "aperture_radius": 0.5, "focus_distance": 3)";
    EXPECT_EQ(pixel_of(render_scene(ortho_scene(lens, 3)), 3, 8, "A"), 0);
    const Image soft = render_scene(ortho_scene(lens, 6));
    EXPECT_GT(pixel_of(soft, 3, 8, "A"), 0.2);
    EXPECT_EQ(pixel_of(soft, 1, 8, "A"), 0);
    EXPECT_NEAR(mean_of(soft, "A"), 0.25, 5e-3);
}

TEST(Orthographic, GivesMotionVectorsWithoutParallaxAndCutsAtAJumpOfItsHeight) {
    const Image image = render_scene(
        ortho_scene(R"("ortho_height": 4)", 7,
                    R"(, "transform": {"keyframes": [{"time": 0}, {"time": 1, "translate": [24, 0, 48]}]})"));
    EXPECT_NEAR(pixel_of(image, 5, 5, "motion.u"), 4, 1e-4);
    EXPECT_NEAR(pixel_of(image, 5, 5, "motion.v"), 0, 1e-4);
    const Scene cut = ortho_scene(
        R"("ortho_height": {"keyframes": [{"time": 0, "value": 2, "curve": "hold"}, {"time": 1, "value": 4}]})", 3);
    EXPECT_EQ(camera_jumps(*cut.rig, {0, 2}), std::vector<double>{1});
}

TEST(Framing, HoldsEveryMotionTightlyAndBoundsAreExact) {
    Random random(3);
    for (int trial = 0; trial < 25; ++trial) {
        const Scene scene = load_scene_text(fmt::format(R"({{"animation": {{"end": 1}}, "graph": [{{"transform":
            {{"translate": {}, "scale": {}}}, "children": [{{"type": "box", "size": [1, 2, 0.1], "transform": {}}},
            {{"type": "cylinder", "repeat": {{"count": 2, "rotate": [20, 30, 0], "translate": [1, 0, 0]}}}}]}}]}})",
                                                        json_of(random.point(50)), std::pow(10, random.between(-3, 4)),
                                                        random_transform(random, false)))
                                .whole;
        const View view = make_view(scene.rig->camera(0));
        double fullest = 0;
        for (int frame = 0; frame < 24; ++frame) {
            Box3d box;
            for (const Object& object : scene.objects) {
                for (const Vec3d& point : pose_mesh(*scene.rig, object, frame / 24.0).positions) {
                    const Vec3d seen = view.project(point - view.origin);
                    ASSERT_GT(seen.z, 0) << trial;
                    fullest = max({fullest, abs(seen.x) * 450 / 800, abs(seen.y)});
                    box.grow(point);
                }
            }
            ASSERT_TRUE(is_near(bounds_at(scene, frame / 24.0).low, box.low, 1e-9 * box.magnitude())) << trial;
            ASSERT_TRUE(is_near(bounds_at(scene, frame / 24.0).high, box.high, 1e-9 * box.magnitude())) << trial;
        }
        EXPECT_TRUE(fullest > 0.6 && fullest < 1) << trial << ": " << fullest;
    }
}

TEST(Framing, BoundsAnEllipsoidAndLeavesOutACatcher) {
    const Scene scene = load_scene_text(R"({"materials": {"c": {"type": "shadow_catcher"}}, "graph": [
        {"type": "box", "size": 99, "material": "c"}, {"type": "box", "size": 99, "present": false},
        {"type": "sphere", "transform": {"scale": [3, 1, 1], "rotate": [0, 0, 45]}}]})")
                            .whole;
    EXPECT_TRUE(is_near(bounds_at(scene, 0.0).high, {sqrt(5.0), sqrt(5.0), 1}));
}

}  // namespace
}  // namespace smear
