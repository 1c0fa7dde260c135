#include <gtest/gtest.h>

#include "animation/keying.hpp"
#include "film/motion_vector.hpp"
#include "inspect/motion_samples.hpp"
#include "inspect/scene_stats.hpp"
#include "scene/builder.hpp"
#include "scene/fields.hpp"
#include "support/near.hpp"

namespace smear {
namespace {

/// Node 1 turns about Z at 360 degrees a second, under a parent that is stretched to twice its size along X.
/// The camera sees the plane z = 0 from -1 to 1 vertically.
Scene spinning_under_a_stretch(decltype(Object::shape) shape, double time) {
    SceneBuilder builder({.still = {time, time}, .fps = 4});
    builder.set_camera({.look_from = Vec3d{0, 0, 1}});
    const NodeId parent = builder.add_node({.composition = Composition::matrix, .scale = Vec3d{2, 1, 1}});
    const NodeId node =
        builder.add_node({.parent = parent, .rotate = animate_by_keys(pose_fields[1], {{0, {}}, {1, {0, 0, 360}}})});
    builder.add_object({node, std::move(shape), builder.add_material({})});
    return std::move(builder).finish();
}

TEST(ShearedNode, HasTheAreaOfItsTrueShape) {
    const auto card = std::make_shared<const Mesh>(make_quad({{{0, 0, 0}, {1, 1, 0}, {1, 1, 1}, {0, 0, 1}}}));
    // Its foot, of length sqrt(2), points along Y and then along -X.
    EXPECT_NEAR(scene_stats(spinning_under_a_stretch(card, 0.125)).area, sqrt(2), 1e-12);
    EXPECT_NEAR(scene_stats(spinning_under_a_stretch(card, 0.375)).area, 2 * sqrt(2), 1e-12);
    // The sphere is the same prolate spheroid however it turns.
    const double eccentricity = sqrt(0.75), area = 2 * pi * (1 + 2 * std::asin(eccentricity) / eccentricity);
    for (const double time : {0.0, 0.1, 0.375})
        EXPECT_NEAR(scene_stats(spinning_under_a_stretch(Sphere{.radius = 3}, time)).area / 9, area, 1e-4);
}

TEST(ShearedNode, PlotsTheLengthsOfItsAxes) {
    const MotionSamples motion = sample_motion(spinning_under_a_stretch(Sphere{}, 0), 1);
    const std::vector<Vec3d>& scales = motion.fields[2].values;
    for (std::size_t i = 0; i < scales.size(); ++i) {
        const double angle = 2 * pi * min(motion.span.at(double(i) / double(scales.size() - 1)), 1.0);
        const double c = std::cos(angle), s = std::sin(angle);
        ASSERT_TRUE(is_near(scales[i], {std::hypot(2 * c, s), std::hypot(2 * s, c), 1}));
    }
    EXPECT_TRUE(is_near(motion.fields[1].values.back(), {0, 0, 360}));
}

TEST(ShearedNode, MovesItsPointsAlongAnEllipse) {
    // A frame later, (1, 0) has come to (0, 0.5). A unit is 10 pixels.
    const Scene scene = spinning_under_a_stretch(Sphere{}, 0);
    const auto [u, v] = MotionVectors(scene, {.height = 20}, 0, MotionVectors::Toward::next)
                            .of({.object = 0, .position = {1, 0, 0}})
                            .value()
                            .shift;
    EXPECT_NEAR(u, -10, 1e-9);
    EXPECT_NEAR(v, 5, 1e-9);
}

}  // namespace
}  // namespace smear
