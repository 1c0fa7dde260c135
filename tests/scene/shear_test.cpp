#include <gtest/gtest.h>

#include "math/affine_parts.hpp"
#include "support/near.hpp"
#include "support/random_motion.hpp"

namespace smear {
namespace {

Affine random_affine(Random& random) {
    return {{random.point(1.2), random.point(1.2), random.point(1.2)}, random.point(2)};
}

std::unique_ptr<Link> copy_of(const std::unique_ptr<Link>& link) {
    return link ? std::make_unique<Link>(*link) : nullptr;
}

/// A random chain and a target, under one more node. Some nodes multiply matrices, and the last always does.
/// The camera rides on the last.
Rig random_matrix_rig(Random& random, bool with_links) {
    const std::string above = random_transform(random, false), target = random_target(random);
    const LoadedScene loaded =
        load_scene_text(scene_with(fmt::format(R"("graph": [{{"transform": {}, "children": [{}, {}]}}])", above, target,
                                               random_chain(random, 1 + random.below(3), R"("name": "n")"))));
    const Rig& source = *loaded.whole.rig;
    std::vector<NodeSetup> nodes(source.size());
    for (NodeId id = 0; id < source.size(); ++id) {
        const NodeSetup& from = source.setup(id);
        NodeSetup& node = nodes[id];
        node.parent = from.parent;
        if (!with_links || random.below(2) == 0 || id + 1 == source.size()) node.composition = Composition::matrix;
        if (node.composition == Composition::matrix && random.below(4) == 0) {
            node.matrix = std::make_shared<const Affine>(random_affine(random));
        } else {
            node.translate = from.translate;
            node.rotate = from.rotate;
            // A scale that varies hides any fault in the tilt.
            node.scale = random.below(3) == 0 ? from.scale : AnimatedValue(Vec3d::all(1) + random.point(0.7));
        }
        if (!with_links) continue;
        node.follow = copy_of(from.follow);
        node.aim = copy_of(from.aim);
    }
    return {std::move(nodes), {.parent = static_cast<NodeId>(source.size() - 1), .look_from = Vec3d{1, 2, 3}}};
}

/// Carries a point up the graph one node at a time, with no product of matrices.
Vec3d carried_up(const Rig& rig, NodeId node, double time, Vec3d point) {
    for (; node != no_node; node = rig.setup(node).parent) {
        const NodeSetup& setup = rig.setup(node);
        const Quat rotation =
            setup.rotate.motion ? setup.rotate.motion->rotation_at(time) : Quat::from_euler(setup.rotate.fixed);
        point = setup.matrix ? setup.matrix->apply(point)
                             : setup.translate.at(time) + rotation.rotate(setup.scale.at(time) * point);
    }
    return point;
}

TEST(Shear, MatricesMultiplyForNodesAndTheCamera) {
    Random random(21);
    for (int trial = 0; trial < 100; ++trial) {
        const Rig rig = random_matrix_rig(random, false);
        const NodeId node = rig.camera_setup().parent;
        const double time = random.between(-0.5, 3);
        const auto world = [&](const Vec3d& point) { return carried_up(rig, node, time, point); };
        const Vec3d point = random.point(1);
        ASSERT_TRUE(rig.shears(node));
        ASSERT_TRUE(is_near(rig.world_matrix(node, time).apply(point), world(point))) << trial;
        ASSERT_TRUE(is_near(rig.world_pose(node, time).translation, world({}))) << trial;
        ASSERT_TRUE(is_near(rig.camera(time).look_from, world({1, 2, 3}))) << trial;
        ASSERT_TRUE(is_near(rig.camera(time).vup, world({0, 1, 0}) - world({}))) << trial;
    }
}

TEST(Shear, LinksFindTheirTargetsTrueOrigin) {
    Random random(22);
    int links = 0;
    for (int trial = 0; trial < 150; ++trial) {
        const Rig rig = random_matrix_rig(random, true);
        const NodeId node = rig.camera_setup().parent;
        const NodeSetup& setup = rig.setup(node);
        const double time = random.between(-0.5, 3);
        const Affine matrix = rig.world_matrix(node, time);
        if (setup.follow && !setup.follow->chase.lags()) {
            ++links;
            ASSERT_TRUE(is_near(matrix.translation, rig.world_matrix(setup.follow->target, time).translation));
        }
        if (setup.aim && !setup.aim->chase.lags()) {
            ++links;
            const Vec3d sight = rig.world_matrix(setup.aim->target, time).translation - matrix.translation;
            ASSERT_TRUE(is_near(cross(matrix.columns[2], sight), {})) << trial;
        }
    }
    EXPECT_GT(links, 15);
}

TEST(Shear, SweepBoundsAnyMotionUnderMatrices) {
    Random random(23);
    int smooth_spans = 0, small_tilts = 0;
    for (int trial = 0; trial < 600; ++trial) {
        const Rig rig = random_matrix_rig(random, true);
        const NodeId node = rig.camera_setup().parent;
        const double start = random.between(-0.5, 3);
        const TimeSpan span{start, start + std::pow(10, random.between(-3, 0.5))};
        const Sweep sweep = rig.sweep(node, span, 1);
        const Vec3d point = random.direction(), along = random.direction();
        const auto at = [&](double share) { return rig.world_matrix(node, span.at(share)).apply(point); };
        const auto normal_at = [&](double share) {
            const Affine matrix = rig.world_matrix(node, span.at(share));
            return normalize(cross(matrix.apply_linear(point), matrix.apply_linear(along)));
        };
        smooth_spans += std::isfinite(sweep.acceleration) && sweep.reach > 0 ? 1 : 0;
        small_tilts += sweep.tilt > 0 && sweep.tilt < 1 ? 1 : 0;
        for (NodeId above = node; above != no_node; above = rig.setup(above).parent) {
            for (const AnimatedValue* animated : rig.setup(above).animated_values())
                ASSERT_LE(rig.next_break(node, start), animated->next_break(start)) << trial;
        }
        for (int i = 0; i < 20; ++i) {
            const double a = random.between(0, 1), b = random.between(0, 1);
            ASSERT_LE(length(at(a) - at(b)), sweep.reach + 1e-9) << trial;
            ASSERT_LE(length(at(a) - lerp(at(0), at(1), a)), sweep.acceleration * square(span.duration()) / 8 + 1e-9)
                << trial;
            ASSERT_LE(length(normal_at(a) - normal_at(b)), sweep.tilt + 1e-9) << trial;
        }
    }
    EXPECT_GT(smooth_spans, 100);
    EXPECT_GT(small_tilts, 30);
}

TEST(Shear, AMapWithoutItComesBackAsAPose) {
    Random random(24);
    for (int trial = 0; trial < 500; ++trial) {
        Pose pose{random.point(2), Quat::from_euler(random.point(180)), random.point(2)};
        for (int i = random.below(4); i > 0; --i) pose.scale[random.below(3)] = 0;
        const Affine map = Affine::of(pose), again = Affine::of(without_shear(map));
        const Vec3d point = random.point(1);
        ASSERT_TRUE(is_near(again.apply(point), map.apply(point))) << trial;
        ASSERT_NEAR(spectral_norm_bound(map), max_of(abs_each(pose.scale)), 1e-9) << trial;
    }
}

}  // namespace
}  // namespace smear
