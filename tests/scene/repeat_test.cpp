#include <gtest/gtest.h>

#include "animation/delay.hpp"
#include "animation/keying.hpp"
#include "support/messages.hpp"
#include "support/near.hpp"
#include "support/random_motion.hpp"

namespace smear {
namespace {

LoadedScene load_nodes(const std::string& nodes) { return load_scene_text(scene_with(R"("graph": [)" + nodes + "]")); }

void expect_same_pose(const Pose& found, const Pose& expected, double tolerance) {
    for (const Vec3d& point : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}})
        EXPECT_TRUE(is_near(found.apply(point), expected.apply(point), tolerance));
}

TEST(Delay, PlaysEveryKindOfMotionLateAndAddsUp) {
    Random random(41);
    for (int trial = 0; trial < 60; ++trial) {
        const std::string target = random_target(random), chain = random_chain(random, 2, R"("name": "n")");
        const double outer = random.between(-1, 2), inner = random.between(-1, 1), time = random.between(-0.5, 2);
        const LoadedScene late = load_nodes(fmt::format(
            R"({{"delay": {}, "children": [{{"delay": {}, "children": [{}, {}]}}]}})", outer, inner, target, chain));
        expect_same_pose(pose_of(late, time + outer + inner),
                         pose_of(load_nodes(fmt::format("{}, {}", target, chain)), time), 1e-7);
    }
}

TEST(Delay, JumpsAtTheVeryTimeThatItReports) {
    Random random(42);
    for (int trial = 0; trial < 2000; ++trial) {
        const int key = random.below(100) - 50, lateness = random.below(100) - 50;
        const double fps = std::array{10.0, 24.0, 29.97}[trial % 3];
        const AnimatedValue step =
            delayed(animate_by_keys({}, {{key / fps - 1, {0}, Curve::hold()}, {key / fps, {1}}}), lateness / fps);
        const double frame = (key + lateness) / fps, jump = step.next_break(frame - 0.5);
        ASSERT_EQ(step.at(jump).x, 1);
        ASSERT_EQ(step.at(std::nextafter(jump, -infinity)).x, 0);
        ASSERT_EQ(step.next_break(jump), infinity);
        ASSERT_TRUE(jump <= frame && jump > frame - 1e-12) << "a key on a frame comes by that frame";
        ASSERT_EQ(step.range({jump, jump + 1}).low.x, 1);
        ASSERT_EQ(step.range(all_time).low.x, 0);
    }
}

TEST(Repeat, IsTheSameNodesWrittenOutAndKeepsWithinItsSweep) {
    Random random(43);
    for (int trial = 0; trial < 60; ++trial) {
        const std::string above = random_transform(random, false), own = random_transform(random, true),
                          below = random_transform(random, true), target = random_target(random);
        const Vec3d move = random.point(2), turn = random.point(100);
        const double delay = random.between(-0.2, 0.2), time = random.between(0, 2);
        const int copy = random.below(4);
        const auto scene = [&](const std::string& node) {
            return load_nodes(fmt::format(R"({}, {{"transform": {}, "children": [{}]}})", target, above, node));
        };
        const std::string members =
            fmt::format(R"("name": "a", "transform": {}, "children": [{{"name": "b", "transform": {}}}])", own, below);
        const LoadedScene repeated =
            scene(fmt::format(R"({{"repeat": {{"count": 4, "translate": {}, "rotate": {}, "delay": {}}}, {}}})",
                              json_of(move), json_of(turn), delay, members));
        const LoadedScene written = scene(
            fmt::format(R"({{"delay": {}, "transform": {{"translate": {}, "rotate": {}}}, "children": [{{{}}}]}})",
                        delay * copy, json_of(move * double(copy)), json_of(turn * double(copy)), members));
        for (const char* name : {"a", "b"}) {
            const std::string indexed = fmt::format("{}[{}]", name, copy);
            const auto at = [&](double later) { return pose_of(repeated, time + later, indexed); };
            expect_same_pose(at(0), pose_of(written, time, name), 1e-9);
            const Rig& rig = *repeated.whole.rig;
            EXPECT_LE(length(at(0.02).translation - at(0).translation),
                      rig.sweep(find_node(rig, indexed), {time, time + 0.02}, 0).reach + 1e-9);
        }
    }
}

TEST(Repeat, NestsItsNamesAndLinksLookInTheirOwnCopyFirst) {
    const LoadedScene grid = load_nodes(R"({"name": "post", "transform": {"translate": [0, 9, 0]}},
        {"name": "outside", "transform": {"follow": {"target": "tile[1][2]"}}},
        {"name": "row", "repeat": {"count": 3, "translate": [0, 0, 1]}, "children": [
            {"name": "tile", "type": "box", "repeat": {"count": 4, "translate": [1, 0, 0]}, "children": [
                {"name": "own", "transform": {"follow": {"target": "tile"}}},
                {"name": "last", "transform": {"follow": {"target": "tile[3]"}}},
                {"name": "head", "transform": {"follow": {"target": "row"}}},
                {"name": "far", "transform": {"follow": {"target": "post"}}}]}]}, {"type": "box", "size": 1})");
    const std::vector<std::pair<std::string, Vec3d>> places{{"outside", {2, 0, 1}},
                                                            {"own[2][1]", {1, 0, 2}},
                                                            {"last[2][1]", {3, 0, 2}},
                                                            {"head[2][1]", {0, 0, 2}},
                                                            {"far[2][1]", {0, 9, 0}}};
    for (const auto& [name, place] : places) EXPECT_TRUE(is_near(pose_of(grid, 0, name).translation, place)) << name;
    ASSERT_EQ(grid.whole.objects.size(), 13U);
    EXPECT_EQ(std::get<MeshPointer>(grid.whole.objects[0].shape), std::get<MeshPointer>(grid.whole.objects[12].shape));
    EXPECT_TRUE(mentions(error_from([&] { pose_of(grid, 0, "row"); }), R"(did you mean "row[0]")"));
}

TEST(Nodes, RefuseWhatCannotBeMade) {
    const std::vector<std::pair<std::string, std::string>> refusals{
        {R"({"repeat": {"count": 1e12}})", "/repeat/count: 1000000000000 nodes are beyond the limit of 10^7"},
        {R"({"repeat": {"count": 1e7}, "children": [{"repeat": {"count": 1e7}}]})", "/graph/0/repeat: 1"},
        {R"({"repeat": {"count": 6e6}}, {"repeat": {"count": 6e6}})", "/graph: 12000000 nodes are beyond the limit"},
        {R"({"repeat": {"count": 0}})", "/repeat/count"},
        {R"({"repeat": {"count": 2.5}})", "/repeat/count"},
        {R"({"repeat": {"count": 2, "scale": 2}})", "/repeat/scale: unknown key"},
        {R"({"delay": "soon"})", "/delay"},
        {R"({"present": 1})", "/present"},
        {R"({"present": {"keyframes": []}})", "/present/keyframes: needs at least one key"},
        {R"({"present": {"keyframes": [{"time": 0, "value": 0.5}]}})", "/keyframes/0/value"},
        {R"({"type": "box", "size": [1, 0, 1]})", "/size"},
        {R"({"type": "box", "size": [1, 0.2, 1], "bevel": 0.11})", "/bevel: must be at most 0.1"},
        {R"({"type": "cylinder", "height": -1})", "/height"},
        {R"({"type": "point", "material": "none"})", "/material: unknown key"},
        {R"({"type": "spot", "inner_angle": 50})", "inner_angle: must not be above outer_angle"}};
    for (const auto& refusal : refusals)
        EXPECT_TRUE(mentions(error_from([&] { load_nodes(refusal.first); }), refusal.second));
}

}  // namespace
}  // namespace smear
