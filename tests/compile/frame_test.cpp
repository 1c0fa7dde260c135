#include <gtest/gtest.h>

#include "animation/track.hpp"
#include "compile/frame.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

/// From `from` at time 0 to `to` at time 1.
AnimatedValue ramp(const Vec3d& from, const Vec3d& to, const Curve& curve = {}) {
    return {from,
            std::make_shared<Track>(std::vector<Key>{{0, from, curve}, {1, to}}, RotationPath::literal, Loop::clamp)};
}

TEST(MaterialTable, GivesEachPropertyItsTrackClampedToItsRange) {
    Random random(21);
    for (const Property<Material>& property : material_properties) {
        std::vector<Material> materials(1);
        AnimatedValue& animated = materials[0].*property.animated =
                                      ramp(Vec3d::all(0.5), Vec3d::all(0.95), Curve::bezier(0.3, -6, 0.6, 5));
        const TimeSpan shutter{-0.1, 1.2};
        const MaterialTable table(materials, shutter);
        for (int i = 0; i < 200; ++i) {
            const float time = random.unit();
            const auto row =
                std::bit_cast<std::array<float, sizeof(MaterialRows) / sizeof(float)>>(table.whole_at(0, time));
            ASSERT_NEAR(
                row[property.offset / sizeof(float)],
                std::clamp(animated.at(shutter.at(time)).x, property.field.range.low, property.field.range.high), 2e-5)
                << property.field.name;
        }
    }
}

TEST(Frame, HoldsWhatAPreparedSceneMustNotFreeze) {
    // A card that is absent and dark at time 0, before a sky that is black then.
    Scene scene =
        load_scene_text(
            fmt::format(R"({{{}}}, {}, "materials": {{"m": {{"albedo": 0}}}}, "graph": [{{{}, "material": "m"}}]}})",
                        flat_camera, render_block(4, 1024), unit_card))
            .whole;
    Material& material = scene.materials[scene.objects[0].material];
    material.opacity = ramp({}, Vec3d::all(1));
    material.emission = ramp({}, {6, 0, 0});
    scene.environment.color = ramp({}, {0, 6, 0});
    const PreparedScene prepared(scene, {});
    EXPECT_EQ(Frame(prepared, {{-2, -1}}).flags() & (MaterialRow::emits | MaterialRow::varies), 0U);
    EXPECT_EQ(Frame(prepared, {{2, 3}}).flags() & (MaterialRow::emits | MaterialRow::see_through), MaterialRow::emits);

    scene.timeline.still = {0, 1};
    const Image image = render_scene(scene);
    // The means of 6 t t and of 6 t (1 - t).
    EXPECT_NEAR(mean_of(image, "R"), 2, 0.02);
    EXPECT_NEAR(mean_of(image, "G"), 1, 0.02);
}

TEST(Frame, PlacesShearedShapesWhetherTheyAreBakedOrMove) {
    for (const bool moves : {false, true}) {
        for (const std::string& shape : {unit_card, std::string(R"("type": "sphere")")}) {
            Scene scene =
                load_scene_text(
                    fmt::format(
                        R"({{{}}}, {}, "materials": {{"m": {{"albedo": 0, "emission": 1}}}}, "graph": [{{{}, "material": "m"}}]}})",
                        flat_camera, render_block(16, 64), shape))
                    .whole;
            // It is flat enough to be seen as a parallelogram or an ellipse.
            const Affine shear{{{{0.5, 0, 0}, {0.3, 0.4, 0}, {0, 0, 1e-3}}}};
            std::vector<NodeSetup> nodes(2);
            nodes[0] = {.composition = Composition::matrix, .matrix = std::make_shared<Affine>(shear)};
            nodes[1] = {.parent = 0, .rotate = moves ? ramp({0, 0, 30}, {0, 0, 90}) : AnimatedValue(Vec3d{0, 0, 30})};
            scene.rig = std::make_shared<Rig>(std::move(nodes), CameraSetup{.look_from = Vec3d{0, 0, 1}});
            scene.objects[0].node = 1;

            const Affine placed = shear * Affine::of({{}, Quat::from_euler({0, 0, 30})});
            std::vector<float> expected(256);
            for (int i = 0; i < 256 * 256; ++i) {
                const int column = i % 256, row = i / 256;
                const Vec3d own = placed.unapply({(column + 0.5) / 128 - 1, 1 - (row + 0.5) / 128, 0});
                if ((shape == unit_card ? max_of(abs_each(own)) : length(own)) < 1)
                    expected[row / 16 * 16 + column / 16] += 1.0F / 256;
            }
            EXPECT_LT(misplaced_share(values_of(render_scene(scene)), expected), 0.02) << moves << shape;
        }
    }
}

}  // namespace
}  // namespace smear
