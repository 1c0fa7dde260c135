#include "scene/editor.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

/// A rippled square from -1 to 1, of 2 `side`² triangles.
MeshPointer rippled_sheet(std::uint32_t side) {
    Mesh mesh;
    for (std::uint32_t y = 0; y <= side; ++y) {
        for (std::uint32_t x = 0; x <= side; ++x) {
            const Vec2f at{2.0F * x / side - 1, 2.0F * y / side - 1};
            mesh.positions.push_back({at.x, at.y, 0.05F * std::sin(9 * at.x) * std::cos(7 * at.y)});
            const std::uint32_t corner = y * (side + 1) + x;
            if (x == side || y == side) continue;
            mesh.triangles.push_back({corner, corner + 1, corner + side + 2});
            mesh.triangles.push_back({corner, corner + side + 2, corner + side + 1});
        }
    }
    return std::make_shared<const Mesh>(std::move(mesh));
}

/// Two sheets side by side, on nodes 0 and 1, under a light on node 2.
Scene two_sheets(std::uint32_t side, bool expects_moves) {
    SceneBuilder builder;
    if (expects_moves) builder.expect_moves();
    builder.set_settings({.width = 8, .height = 8, .max_samples = 4});
    builder.set_camera({.look_from = Vec3d{0, 0, 3}});
    for (const double x : {-1.0, 1.0}) {
        builder.add_object({.node = builder.add_node({.translate = Vec3d{x, 0, 0}}),
                            .shape = rippled_sheet(side),
                            .material = builder.add_material({.albedo = Vec3d::all(0.5)})});
    }
    builder.add_light({.node = builder.add_node({.translate = Vec3d{0, 1, 2}})});
    return std::move(builder).finish();
}

using Edit = std::function<void(SceneBuilder&)>;
const Edit paint = [](SceneBuilder& scene) { scene.set_material(1, {.albedo = Vec3d{0.9, 0.1, 0.1}}); };
const Edit brighten = [](SceneBuilder& scene) { scene.set_light(0, {.node = 2, .color = Vec3d::all(3)}); };
const Edit lift = [](SceneBuilder& scene) { scene.set_node(0, {.translate = Vec3d{-1, 0.8, 0.5}}); };

TEST(Editing, AMaterialALightOrATransformAmongAMillionTrianglesBuildsNoTree) {
    SceneEditor editor(two_sheets(500, true));
    Renderer renderer(editor.scene(), 0);
    Image before = renderer.render({editor.scene().settings}).image;
    ASSERT_EQ(renderer.bvh_builds(), 2U);
    for (const Edit& edit : {paint, brighten, lift}) {
        editor.edit(edit);
        Image after = renderer.render({editor.scene().settings}).image;
        EXPECT_EQ(renderer.bvh_builds(), 2U);
        EXPECT_FALSE(same_pixels(after, before));
        before = std::move(after);
    }
}

TEST(Editing, GivesThePixelsOfAFreshRendererAndBuildsOnlyWhatChanged) {
    const Edit remesh = [](SceneBuilder& scene) { scene.set_object(1, {.node = 1, .shape = rippled_sheet(3)}); };
    const Edit hide = [](SceneBuilder& scene) { scene.set_node(1, {.present = 0.0}); };
    for (const bool expects_moves : {false, true}) {
        SceneEditor editor(two_sheets(10, expects_moves));
        Renderer renderer(editor.scene(), 0);
        std::ignore = renderer.render({editor.scene().settings});
        // Still meshes that are baked share one tree, which any change to their shapes builds again.
        const std::size_t if_baked = expects_moves ? 0 : 1;
        for (const auto& [edit, builds] :
             {std::pair<Edit, std::size_t>{paint, 0}, {brighten, 0}, {lift, if_baked}, {remesh, 1}, {hide, if_baked}}) {
            const std::size_t before = renderer.bvh_builds();
            editor.edit(edit);
            EXPECT_TRUE(same_pixels(renderer.render({editor.scene().settings}).image, render_scene(editor.scene())));
            EXPECT_EQ(renderer.bvh_builds() - before, builds);
        }
    }
}

TEST(Editing, MovesTheCameraOfItsOwnSceneAlone) {
    const Scene original = two_sheets(10, false);
    SceneEditor editor(original);
    Renderer renderer(editor.scene(), 0);
    for (const double x : {1.0, -2.0}) {
        editor.move_camera({.look_from = Vec3d{x, 0, 3}});
        EXPECT_EQ(editor.scene().rig->camera(0).look_from.x, x);
        EXPECT_TRUE(same_pixels(renderer.render({original.settings}).image, render_scene(editor.scene())));
    }
    EXPECT_EQ(renderer.bvh_builds(), 1U);
    EXPECT_EQ(original.rig->camera(0).look_from.x, 0);
}

TEST(Editing, ThatIsRefusedChangesNothingAndOneThatIsNotEndsTheFrame) {
    SceneEditor editor(two_sheets(2, false));
    Renderer renderer(editor.scene(), 0);
    renderer.start({editor.scene().settings});
    const Edit faulty = [](SceneBuilder& scene) {
        paint(scene);
        scene.set_light(7, {});
    };
    EXPECT_THROW(editor.edit(faulty), InputError);
    EXPECT_EQ(editor.scene().materials[1].albedo.fixed, Vec3d::all(0.5));
    EXPECT_FALSE(renderer.step());
    editor.edit(paint);
    EXPECT_THROW(std::ignore = renderer.snapshot(), std::logic_error);
}

}  // namespace
}  // namespace smear
