#include "scene/view.hpp"
#include "support/messages.hpp"
#include "support/near.hpp"
#include "support/random_motion.hpp"

namespace smear {
namespace {

/// x at those times, for keys from x = 0 at 0 to x = `end` at 1.
double x_at(double time, double end, std::string_view more) {
    const std::string transform =
        fmt::format(R"({{"keyframes": [{{"time": 0}}, {{"time": 1, "translate": [{}, 0, 0]}}], {}}})", end, more);
    return pose_of(load_scene_text(scene_of_transform(transform)), time).translation.x;
}

LoadedScene chasing(std::string_view target, std::string_view chaser) {
    return load_scene_text(scene_with(fmt::format(
        R"("graph": [{{"name": "n", "transform": {}}}, {{"name": "t", "transform": {}}}])", chaser, target)));
}

TEST(Loop, RepeatsMirrorsAndAccumulates) {
    EXPECT_NEAR(x_at(3.25, 4, R"("loop": "clamp")"), 4, 1e-12);
    EXPECT_NEAR(x_at(3.25, 4, R"("loop": "repeat")"), 1, 1e-12);
    EXPECT_NEAR(x_at(3.25, 4, R"("loop": "ping-pong")"), 3, 1e-12);
    EXPECT_NEAR(x_at(3.25, 4, R"("loop": "accumulate")"), 13, 1e-12);
    EXPECT_NEAR(x_at(-0.25, 4, R"("loop": "accumulate")"), -1, 1e-12);
    const LoadedScene wheel = load_scene_text(
        scene_of_transform(R"({"loop": "accumulate", "keyframes": [{"time": 0}, {"time": 1, "rotate": [0, 0, 90]}]})"));
    EXPECT_TRUE(is_near(pose_of(wheel, 6.5).apply({1, 0, 0}), {-sqrt(0.5), -sqrt(0.5), 0}));
}

TEST(Bounce, SwingsPastAKeyUntilItsDurationIsUp) {
    EXPECT_NEAR(x_at(1.125, 5, R"("bounce": {})"), 5.38940, 1e-5);
    EXPECT_NEAR(x_at(0.3, 5, R"("bounce": {})"), 1.5, 1e-12);
    EXPECT_EQ(x_at(1.125, 5, R"("bounce": {"duration": 0.1})"), 5);
}

TEST(Spring, HasTheDocumentedValues) {
    EXPECT_NEAR(x_at(0.1, 300, R"("spring": "medium")"), 147.502, 1e-3);
    EXPECT_NEAR(x_at(0.3, 300, R"("spring": {"tension": 200, "friction": 20})"), 312.679, 1e-3);
    EXPECT_NEAR(x_at(1e-6, 0, R"("spring": {"velocity": {"translate": [3, 0, 0]}})"), 3e-6, 1e-10);
}

TEST(Gate, ReversesFromWhereverItIs) {
    const LoadedScene loaded = load_scene_text(scene_of_transform(
        R"({"gate": {"duration": 1, "curve": "linear", "toggles": [0, 0.6, 2], "open": {"translate": [1, 0, 0]}}})"));
    for (const auto& [time, value] : {std::pair{-1.0, 0.0}, {0.6, 0.6}, {0.9, 0.3}, {1.5, 0}, {2.25, 0.25}, {7, 1}}) {
        EXPECT_NEAR(pose_of(loaded, time).translation.x, value, 1e-12) << time;
    }
}

TEST(Follow, ClosesHalfTheGapEveryHalfLife) {
    const std::string still = R"({"translate": [8, 0, 0]})";
    EXPECT_NEAR(
        pose_of(chasing(still, R"({"translate": [0, 0, 0], "follow": {"target": "t", "half_life": 0.25}})"), 0.5)
            .translation.x,
        6, 1e-9);
    EXPECT_NEAR(
        pose_of(chasing(still, R"({"translate": [0, 0, 0], "follow": {"target": "t", "half_life": 0.25, "start": 1}})"),
                1.25)
            .translation.x,
        4, 1e-9);
    EXPECT_EQ(pose_of(chasing(still,
                              R"({"translate": [0, 0, 0], "follow": {"target": "t", "half_life": 0.25, "snap": 2.5}})"),
                      0.5)
                  .translation.x,
              8);
    EXPECT_TRUE(is_near(
        pose_of(chasing(still, R"({"follow": {"target": "t", "half_life": 1, "offset": [0, 1, 0]}})"), 0).translation,
        {8, 1, 0}));
    EXPECT_NEAR(pose_of(chasing(R"({"translate": [300, 0, 0]})",
                                R"({"translate": [0, 0, 0], "follow": {"target": "t", "spring": "medium"}})"),
                        0.3)
                    .translation.x,
                312.679, 3);
}

TEST(Aim, TurnsTheShortWayAcross180Degrees) {
    const LoadedScene lagging =
        chasing(fmt::format(R"({{"translate": {}}})", json_of({std::sin(radians(-170)), 0, std::cos(radians(-170))})),
                R"({"rotate": [0, 170, 0], "aim": {"target": "t", "half_life": 0.5}})");
    EXPECT_TRUE(is_near(pose_of(lagging, 0.5).apply({0, 0, 1}), {0, 0, -1}));
    const Pose exact = pose_of(chasing(R"({"translate": [3, 4, 0]})", R"({"aim": {"target": "t"}})"), 0);
    EXPECT_TRUE(is_near(exact.apply({0, 0, 1}), {0.6, 0.8, 0}));
    EXPECT_TRUE(is_near(exact.apply({0, 1, 0}), {-0.8, 0.6, 0}));
}

TEST(Motion, IsTheSameAtAnyFrameRateAndInAnyOrder) {
    Random random(4);
    for (int trial = 0; trial < 60; ++trial) {
        const std::string target = random_target(random), chain = random_chain(random, 3, R"("name": "n")");
        if ((target + chain).find("bounce") != std::string::npos) continue;
        const auto at_rate = [&](int fps) {
            return load_scene_text(scene_with(
                fmt::format(R"("animation": {{"end": 2, "fps": {}}}, "graph": [{}, {}])", fps, target, chain)));
        };
        const LoadedScene forward = at_rate(24), backward = at_rate(144);
        std::vector<Pose> poses;
        for (int i = 0; i < 48; ++i)
            poses.push_back(pose_of(forward, i / 24.0));  // NOLINT(performance-inefficient-vector-operation)
        for (int i = 47; i >= 0; --i) ASSERT_TRUE(pose_of(backward, i / 24.0) == poses[i]) << trial;
    }
}

TEST(Camera, TakesAParentAndFollows) {
    const LoadedScene loaded =
        load_scene_text(R"({"camera": {"look_from": [0, 0, 2], "parent": "rig", "follow": {"look_at": {"target": "t"}},
        "keyframes": [{"time": 0, "vfov": 20}, {"time": 1, "vfov": 40, "focus_distance": 3}]},
        "graph": [{"name": "rig", "transform": {"rotate": [0, 90, 90], "translate": [1, 0, 0]}}, {"name": "t", "transform": {"translate": [0, 7, 0]}}]})");
    const CameraState camera = loaded.whole.rig->camera(0.5);
    EXPECT_TRUE(is_near(camera.look_from, {3, 0, 0}));
    EXPECT_TRUE(is_near(camera.look_at, {0, 7, 0}));
    EXPECT_TRUE(is_near(camera.vup, {0, 0, 1}));
    EXPECT_EQ(camera.vfov, 30);
    EXPECT_EQ(camera.focus_distance, 2);
}

TEST(Camera, PassesOverItsPoleWithoutNaN) {
    const LoadedScene loaded = load_scene_text(
        R"({"camera": {"look_at": [0, 0, 0], "keyframes": [{"time": 0, "look_from": [-1, 5, 0]}, {"time": 1, "look_from": [1, 5, 0]}]}})");
    const View view = make_view(loaded.whole.rig->camera(0.5));
    EXPECT_NEAR(length(cross(view.right, view.up)), 1, 1e-12);
}

TEST(Shutter, OpensWhereItsPositionSays) {
    for (const auto& [position, start] : {std::pair{"start", 1.2}, {"center", 1.1875}, {"end", 1.175}}) {
        const Timeline timeline =
            load_scene_text(
                scene_with(fmt::format(
                    R"("animation": {{"start": 1, "end": 1.96, "fps": 10, "first_frame": 5, "shutter_angle": 90, "shutter_position": "{}"}})",
                    position)))
                .whole.timeline;
        EXPECT_EQ(timeline.last_frame(), 14);
        EXPECT_NEAR(timeline.shutter(7).exposure.start, start, 1e-12);
        EXPECT_NEAR(timeline.shutter(7).exposure.duration(), 0.025, 1e-12);
    }
}

}  // namespace
}  // namespace smear
