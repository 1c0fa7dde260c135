#include <gtest/gtest.h>

#include "compile/frame.hpp"
#include "inspect/scene_stats.hpp"
#include "support/messages.hpp"
#include "support/pictures.hpp"
#include "support/random_motion.hpp"

namespace smear {
namespace {

/// On for the first `on` seconds of `period`.
std::string blinking(double on, double period, std::string_view loop) {
    return fmt::format(R"("present": {{"loop": "{}", "keyframes": [{{"time": 0, "value": true}},
        {{"time": {}, "value": false}}, {{"time": {}, "value": true}}]}})",
                       loop, on, period);
}

Image expose_nodes(const std::string& nodes, TimeSpan shutter, int samples) {
    return render_text(fmt::format(
        R"({{{}, "shutter_open": {}, "shutter_close": {}}}, {}, "graph": [{}],
            "materials": {{"glow": {{"albedo": 0, "emission": 1}}}}}})",
        flat_camera, shutter.start, shutter.end, render_block(4, samples), nodes));
}

TEST(Presence, GivesLightForItsShareOfTheShutter) {
    const std::string wall = fmt::format("{{{}}}, ", unit_card), lifted = R"("transform": {"translate": [0, 0, 2]})";
    // What is always there, and what blinks: a lamp that is seen, lights, and a lamp that is not seen.
    const std::vector<std::pair<std::string, std::string>> kinds{
        {"", unit_card + R"(, "material": "glow")"},
        {wall, R"("type": "point", )" + lifted},
        {wall, R"("type": "area", "transform": {"translate": [0, 0, 2], "rotate": [180, 0, 0]})"},
        {wall, R"("type": "sphere", "radius": 0.5, "material": "glow", )" + lifted}};
    Random random(51);
    for (const auto& [always, blinks] : kinds) {
        const double whole = mean_of(expose_nodes(fmt::format("{}{{{}}}", always, blinks), {0, 1}, 256));
        ASSERT_GT(whole, 0);
        for (const char* loop : {"repeat", "ping-pong"}) {
            // The last are too many to cut the shutter at.
            for (const double cycles : {2.0, 14.0, 600.0}) {
                const double share = random.between(0.3, 0.7);
                const std::string node =
                    fmt::format(R"({}{{"delay": {}, {}, "children": [{{{}}}]}})", always, random.between(-1, 1),
                                blinking(share / cycles, 1 / cycles, loop), blinks);
                EXPECT_NEAR(mean_of(expose_nodes(node, {0, 1}, 2048)) / whole, share, 0.02) << node;
            }
        }
        const std::string never = fmt::format(R"({}{{"present": false, "children": [{{{}}}]}})", always, blinks);
        EXPECT_EQ(mean_of(expose_nodes(never, {0, 1}, 4)), 0);
    }
}

TEST(Presence, BlursAsTheMeanOfSharpFramesWithDelaysAndShadows) {
    const std::string nodes = fmt::format(R"({{{}}}, {{"type": "point", "transform": {{"translate": [0, 0, 3]}}}},
        {{"type": "box", "size": [0.4, 1, 0.1], {}, "repeat": {{"count": 3, "translate": [0, 0.3, 0.6], "delay": 0.125}},
          "transform": {{"keyframes": [{{"time": 0, "translate": [-1, 0, 0.1]}}, {{"time": 1, "translate": [1, 0, 0.1]}}]}}}})",
                                          unit_card, blinking(0.25, 0.375, "repeat"));
    constexpr int steps = 32;
    std::vector<float> mean(16);
    for (int i = 0; i < steps; ++i) {
        const double time = (i + 0.5) / steps;
        const Image sharp = expose_nodes(nodes, {time, time}, 128);
        for (std::size_t k = 0; k < mean.size(); ++k) mean[k] += values_of(sharp)[k] / steps;
    }
    EXPECT_LT(misplaced_share(values_of(expose_nodes(nodes, {0, 1}, 4096)), mean), 0.01);
}

TEST(Presence, StaysWithinItsBoundsHoweverOftenItToggles) {
    Random random(52);
    for (int trial = 0; trial < 80; ++trial) {
        const double period = std::pow(10, random.between(-4, 0)), delay = random.between(0, 1);
        const std::string target = random_target(random);
        const std::string leaf = fmt::format(R"("name": "n", "type": "box", "delay": {}, {})", delay,
                                             blinking(period / 2, period, "repeat"));
        const LoadedScene loaded = load_scene_text(scene_with(fmt::format(
            R"("graph": [{}, {}])", target, trial % 4 == 0 ? "{" + leaf + "}" : random_chain(random, 2, leaf))));
        const TimeSpan span{1, 1.2};
        const PreparedScene prepared(loaded.whole, {});
        const Frame frame(prepared, {span});
        for (int i = 0; i < 50; ++i) {
            const float time = random.unit();
            const double phase = std::fmod((span.at(time) - delay) / period, 1);
            if (abs(std::remainder(phase, 0.5)) < 0.01) continue;
            const Transform1 placed = transform_of(frame.tlas().placement(1, time));
            ASSERT_EQ(placed.scale != Vec3f{}, phase < 0.5) << trial;
            if (phase > 0.5) continue;
            const Box3f& box = frame.tlas().slices()[frame.tlas().slice_at(time)].bounds();
            for (const Vec3f& corner : prepared.geometries()[1].mesh->positions)
                ASSERT_TRUE(box.contains(placed.world_point(corner))) << trial;
        }
    }
}

TEST(Delay, HoldsBackALightsTrackButNotAMaterials) {
    const std::string track = R"({"keyframes": [{"time": 0, "value": 0}, {"time": 1, "value": 1}]})";
    const auto lit = [](const std::string& intensity) {
        const std::string light = R"({"type": "point", "delay": 0.5, "transform": {"translate": [0, 0, 2]})";
        return mean_of(
            expose_nodes(fmt::format(R"({{{}}}, {}, "intensity": {}}})", unit_card, light, intensity), {0, 1}, 256));
    };
    EXPECT_NEAR(lit(track) / lit("1"), 0.125, 0.002);
    const Image glow =
        render_text(fmt::format(R"({{{}, "shutter_close": 1}}, {}, "materials": {{"m": {{"emission": {}}}}},
        "graph": [{{{}, "material": "m", "delay": 0.5}}]}})",
                                flat_camera, render_block(4, 256), track, unit_card));
    EXPECT_NEAR(mean_of(glow), 0.5, 0.002);
}

TEST(Presence, WhatIsAboutToVanishHasNoMotionVector) {
    const auto motion = [](int last_frame) {
        const std::string scene = fmt::format(
            R"({{{}}}, {}, "animation": {{"end": 1, "shutter_angle": 0}}, "graph": [{{{},
            "present": {{"keyframes": [{{"frame": 0, "value": true}}, {{"frame": {}, "value": false}}]}},
            "transform": {{"keyframes": [{{"time": 0}}, {{"time": 1, "translate": [12, 0, 0]}}]}}}}]}})",
            flat_camera, render_block(4, 1, R"("passes": ["motion"])"), unit_card, last_frame + 1);
        return mean_of(render_text(scene), "motion.u");
    };
    EXPECT_NEAR(motion(1), 1, 1e-4);
    EXPECT_EQ(motion(0), 0);
}

TEST(Presence, IsCountedAndMakesASceneVary) {
    const auto load = [](const std::string& node) {
        return load_scene_text(scene_with(R"("graph": [{"type": "box"}, {"type": "box", )" + node + "}]")).whole;
    };
    const Scene never = load(R"("present": false)"), later = load(R"("delay": 0.25, )" + blinking(0.5, 1, "repeat"));
    EXPECT_TRUE(!never.varies() && later.varies());
    EXPECT_EQ(scene_stats(never).instances, 1U);
    const SceneStats survey = scene_stats(later);
    EXPECT_TRUE(survey.instances == 2 && survey.animated_instances == 1);
    EXPECT_NEAR(survey.area, 6, 1e-9);
}

TEST(FocusOn, IsTheDepthOfItsNodeAtEachRaysTime) {
    const auto load = [](std::string_view name) {
        return load_scene_text(fmt::format(
            R"({{"camera": {{"look_from": [0, 0, 5], "look_at": [0, 0, 0], "focus_on": "{}"}}, "graph": [{{"name": "n",
            "transform": {{"keyframes": [{{"time": 0, "translate": [3, 1, 0]}}, {{"time": 0.5, "translate": [0, 0, 2]}},
                                         {{"time": 0.5, "translate": [-4, 0, -3]}}]}}}}]}})",
            name));
    };
    const LoadedScene loaded = load("n");
    const PreparedScene prepared(loaded.whole, {});
    const Frame frame(prepared, {{0, 1}});
    Random random(53);
    for (int i = 0; i < 50; ++i) {
        const float time = random.unit();
        EXPECT_NEAR(frame.lens().at(time)[0][2], time < 0.5F ? 5 - 4 * time : 8, 1e-5);
    }
    EXPECT_TRUE(mentions(error_from([&] { load("m"); }), R"(/camera/focus_on: no node is named "m")"));
}

}  // namespace
}  // namespace smear
