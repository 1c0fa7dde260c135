#include <gtest/gtest.h>

#include "compile/frame.hpp"
#include "support/random_clip.hpp"
#include "support/random_motion.hpp"

namespace smear {
namespace {

LoadedScene random_scene(Random& random) {
    const std::string target = random_target(random);
    return load_scene_text(scene_with(fmt::format(
        R"("graph": [{}, {}])", target,
        random_chain(random, 1 + random.below(3),
                     R"("name": "n", "type": "quad", "vertices": [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, 0, 1]])"))));
}

TimeSpan random_shutter(Random& random) {
    const double start = random.between(-0.5, 3);
    return {start, start + std::pow(10, random.between(-3, 0.5))};
}

/// Expects the node's sweep over a random shutter to bound a point that `placement(time)` moves. Returns whether it
/// moves smoothly.
template <class Placement>
bool check_sweep(const Rig& rig, NodeId node, Random& random, const Placement& placement) {
    const TimeSpan span = random_shutter(random);
    const Sweep sweep = rig.sweep(node, span, 1);
    const Vec3d point = random.direction();
    const auto at = [&](double share) { return placement(span.at(share)).apply(point); };
    for (int i = 0; i < 20 && !testing::Test::HasFailure(); ++i) {
        const double a = random.between(0, 1), b = random.between(0, 1);
        EXPECT_LE(length(at(a) - at(b)), sweep.reach + 1e-9);
        EXPECT_LE(length(at(a) - lerp(at(0), at(1), a)), sweep.acceleration * square(span.duration()) / 8 + 1e-9);
    }
    return std::isfinite(sweep.acceleration) && sweep.reach > 0;
}

TEST(Sweep, BoundsAnyMotionNestedUnderAnyOther) {
    Random random(5);
    int smooth_spans = 0;
    for (int trial = 0; trial < 600; ++trial) {
        const LoadedScene loaded = random_scene(random);
        const Rig& rig = *loaded.whole.rig;
        const NodeId node = find_node(rig, "n");
        SCOPED_TRACE(trial);
        smooth_spans += check_sweep(rig, node, random, [&](double time) { return rig.world_pose(node, time); }) ? 1 : 0;
    }
    EXPECT_GT(smooth_spans, 100);
}

TEST(Sweep, BoundsAnyClipsNestedUnderEachOther) {
    Random random(7);
    int smooth_spans = 0;
    for (int trial = 0; trial < 1500; ++trial) {
        std::vector<NodeSetup> nodes(1 + random.below(3));
        for (NodeId i = 0; i < nodes.size(); ++i) {
            nodes[i] = {.parent = i == 0 ? no_node : i - 1, .composition = Composition::matrix};
            if (random.below(3) == 0) nodes[i].translate = random_clip_value(random, 3);
            if (random.below(3) == 0) nodes[i].scale = random_clip_value(random, 3);
            nodes[i].rotate = delayed(random_clip_value(random, 4), random.below(2) * 0.3);
        }
        const auto node = static_cast<NodeId>(nodes.size() - 1);
        const Rig rig(std::move(nodes), {});
        SCOPED_TRACE(trial);
        smooth_spans +=
            check_sweep(rig, node, random, [&](double time) { return rig.world_matrix(node, time); }) ? 1 : 0;
    }
    EXPECT_GT(smooth_spans, 300);
}

TEST(PosePath, GivesTheVerySameFloatsAtEightTimesAsAtEach) {
    Random random(61);
    for (int trial = 0; trial < 100; ++trial) {
        const LoadedScene loaded = random_scene(random);
        if (!loaded.whole.rig->is_animated(find_node(*loaded.whole.rig, "n"))) continue;
        const PreparedScene prepared(loaded.whole, {});
        const PosePath path(*prepared.movers()[0], random_shutter(random));
        for (const float width : {1.0F, 0.01F}) {
            const float start = random.unit() * (1 - width);
            const auto time = lane_by_lane<Float8>([&](int) { return start + random.unit() * width; });
            const auto columns = path.columns_at<16>(time);
            for (int lane = 0; lane < lane_count; ++lane) {
                const Rows16 rows = path.at(time[lane]).rows;
                for (int i = 0; i < 16; ++i) ASSERT_EQ(columns[i][lane], rows[i / lane_count][i % lane_count]) << trial;
            }
        }
    }
}

TEST(PosePath, IsTheRealMotionAndStaysWithinItsSlice) {
    Random random(6);
    for (int trial = 0; trial < 250; ++trial) {
        const LoadedScene loaded = random_scene(random);
        if (!loaded.whole.rig->is_animated(find_node(*loaded.whole.rig, "n"))) continue;
        const TimeSpan span = random_shutter(random);
        const PreparedScene prepared(loaded.whole, {});
        const Frame frame(prepared, {span});
        const PosePath on_demand(*prepared.movers()[0], span, PosePath::Fit::on_demand);
        const Box3f whole_path = on_demand.bounds(prepared.static_tlas().instances[1].mesh->coarse_hull, 0, 1);
        for (int i = 0; i < 100; ++i) {
            const float time = random.unit();
            const Transform1 placed = transform_of(i % 2 == 0 ? frame.tlas().placement(1, time) : on_demand.at(time));
            // A float time stands for a few nanoseconds, in which the pose moves too.
            const Pose exact = pose_of(loaded, span.at(time)), soon = pose_of(loaded, span.at(time + 2e-7));
            const Box3f& box = i % 2 == 0 ? frame.tlas().slices()[frame.tlas().slice_at(time)].bounds() : whole_path;
            for (const Vec3f& corner : prepared.geometries()[1].mesh->positions) {
                const Vec3d expected = exact.apply(corner.as<double>());
                const double allowed = 1e-5 * (1 + max_of(abs_each(exact.scale)) + length(expected)) +
                                       length(soon.apply(corner.as<double>()) - expected);
                ASSERT_LE(length(placed.world_point(corner).as<double>() - expected), allowed) << trial;
                // No slack: whatever pokes out would be clipped from the image.
                ASSERT_TRUE(box.contains(placed.world_point(corner))) << trial;
            }
        }
    }
}

}  // namespace
}  // namespace smear
