#include <gtest/gtest.h>

#include "inspect/motion_samples.hpp"
#include "support/messages.hpp"
#include "support/near.hpp"
#include "support/random.hpp"
#include "support/scene_text.hpp"

namespace smear {
namespace {

LoadedScene load_edited(const std::vector<std::string>& texts, const std::string& scene = scene_of_transform("{}")) {
    const TempFolder folder;
    std::vector<JsonEdit> edits(texts.size());
    std::ranges::transform(texts, edits.begin(), JsonEdit::parse);
    return load_scene(folder.write("scene.json", scene), std::nullopt, edits);
}

std::string json_of_quaternion(const Quat& q, double size = 1) {
    return fmt::format("[{}, {}, {}, {}]", q.v.x * size, q.v.y * size, q.v.z * size, q.w * size);
}

void expect_rotation(const std::string& transform, double time, const Quat& expected) {
    const Quat found = pose_of(load_scene_text(scene_of_transform(transform)), time).rotation;
    EXPECT_LT(length((found.inverse() * expected).v), 1e-12) << transform;
}

TEST(Tracks, PlayAsTheKeysOfAPoseDo) {
    const std::string keys = R"("keyframes": [{{"time": 0, "{0}": [1, 2, 3], "curve": "spline"}},
        {{"frame": 12, "{0}": [40, 5, 2], "curve": "ease"}}, {{"time": 0.8}}, {{"time": 1, "{0}": [2, 400, 1]}}])";
    for (const std::string field : {"translate", "rotate", "scale"}) {
        for (const std::string more : {R"("loop": "accumulate")", R"("bounce": {})", R"("spring": "wobbly")"}) {
            const LoadedScene pose = load_scene_text(scene_of_transform(
                                  fmt::format("{{{}, {}}}", fmt::format(fmt::runtime(keys), field), more))),
                              track = load_scene_text(scene_of_transform(fmt::format(
                                  R"({{"{}": {{{}, {}}}}})", field, fmt::format(fmt::runtime(keys), "value"), more)));
            for (const double time : {-1.0, 0.3, 0.7, 0.9, 2.2})
                EXPECT_EQ(pose_of(pose, time), pose_of(track, time)) << field << more;
        }
    }
}

const std::string one_to_three = R"({"keyframes": [{"time": 0, "value": 1}, {"time": 1, "value": 3}]})";

TEST(Tracks, LeaveThePoseKeysBesideThemAlone) {
    const LoadedScene loaded = load_edited({"/camera/focus_distance=" + one_to_three,
                                            R"(/camera/keyframes=[{"time": 0}, {"time": 2, "look_from": [0, 0, 9]}])"});
    EXPECT_EQ(loaded.whole.rig->camera(0.5).focus_distance, 2);
    EXPECT_EQ(loaded.whole.rig->camera(0.5).look_from.z, 6);
}

TEST(Tracks, RefuseBadInputByItsPlace) {
    for (
        const auto& [edit, message] : std::vector<std::pair<std::string, std::string>>{
            {"/camera/vfov={}", "/camera/vfov: expected a value, or a track"},
            {R"(/camera/vfov={"keyframes": [{"time": 0}]})", "/keyframes/0: the key \"value\" is missing"},
            {R"(/camera/vfov={"keyframes": [{"time": 0, "value": 200}]})", "/keyframes/0/value: must be"},
            {R"(/graph/0/transform={"keyframes": [{"time": 0, "scale": 1}], "scale": )" + one_to_three + "}",
             "scale has a track of its own"},
            {R"(/graph/0/transform={"rotate": [0, 0, 0], "quaternion": [0, 0, 0, 1]})", "exclude each other"},
            {"/graph/0/transform/quaternion=[0, 0, 0, 0]", "is zero"},
            {R"(/environment/sun={"irradiance": 1, "direction": {"gate": {"toggles": [], "closed": [0, 1, 0], "open": [0, 0, 0]}}})",
             "/open: must point toward the sun"},
            {"/environment/color=#12345g", "\"#ff8800\""},
            {"/camera/vfovv=1", "--set /camera/vfovv: unknown key"},
            {"/graph/2/name=x", "--set /graph/2/name: a list of 1 has no item"},
            {"/graph/0/name/x=1", "neither an object nor a list"},
            {"camera=1", "must start with /"},
            {"/a~=1", "lone ~"},
            {"/camera", "POINTER=JSON"}}) {
        const std::vector edits{edit};
        EXPECT_TRUE(mentions(error_from([&] { load_edited(edits); }), message));
    }
}

TEST(Tracks, WarnOnceOfAnAlbedoAboveOne) {
    const LoadedScene loaded = load_edited({"/materials/m/albedo=" + one_to_three, "/materials/m/one_sided=true"});
    ASSERT_EQ(loaded.warnings.size(), 1U);
    EXPECT_TRUE(mentions(loaded.warnings[0], "/keyframes/1/value: is above 1"));
    EXPECT_TRUE(loaded.whole.materials.back().one_sided);
}

TEST(Tracks, AreSampledForAPlotClampedToTheirRange) {
    const LoadedScene loaded = load_edited(
        {R"(/materials/m/opacity={"keyframes": [{"time": 0, "value": 0, "curve": "ease-out-back"}, {"time": 1, "value": 1}]})"});
    const WrittenTrack& track = find_track(loaded.tracks, "/Materials/m/OPACITY");
    EXPECT_GT(track.animated.at(0.6).x, 1.05);
    const MotionSamples samples = sample_track(track, loaded.whole.timeline);
    EXPECT_EQ(std::ranges::max(samples.fields[0].values, {}, &Vec3d::x).x, 1);
    EXPECT_TRUE(mentions(error_from([&] { find_track(loaded.tracks, "/x"); }), "/materials/m/opacity"));
}

TEST(HexColors, AreSrgbInBothDialects) {
    for (const std::string dialect : {"smear", "skewer"})
        EXPECT_TRUE(
            is_near(load_edited({"/dialect=" + dialect, "/environment/color=#Ff8000"}).whole.environment.color.fixed,
                    {1, 0.21586, 0}, 1e-5));
}

TEST(Quaternions, AreExactAtAnyLengthAndNearGimbalLock) {
    Random random(3);
    for (int i = 0; i < 60; ++i) {
        Vec3d angles = random.point(180);
        if (i < 40) angles.x = std::copysign(90, angles.x) + std::pow(10, -i / 2.0);
        const Quat q = Quat::from_euler(angles);
        expect_rotation(R"({"quaternion": )" + json_of_quaternion(q, random.between(-5, 5)) + "}", 0, q);
    }
}

TEST(Quaternions, TurnTheShortestWayInEveryKindOfMotion) {
    Random random(4);
    for (int i = 0; i < 20; ++i) {
        const Vec3d axis = random.direction();
        const double angle = random.between(0.1, 3.1);
        const Quat start = Quat::from_euler(random.point(180));
        const auto at = [&](double share) { return Quat::about(axis, angle * share) * start; };
        const std::string from = json_of_quaternion(start), to = json_of_quaternion(at(1), i % 2 == 0 ? 1 : -1);
        expect_rotation(
            fmt::format(R"({{"quaternion": {}, "keyframes": [{{"time": 0}}, {{"time": 1, "quaternion": {}}}]}})", from,
                        to),
            0.3, at(0.3));
        expect_rotation(
            fmt::format(
                R"({{"quaternion": {{"gate": {{"duration": 1, "curve": "linear", "toggles": [0], "closed": {}, "open": {}}}}}}})",
                from, to),
            0.3, at(0.3));
        for (const std::string more : {R"("loop": "accumulate")", R"("bounce": {})", R"("spring": "wobbly")"}) {
            const auto track = [&](const std::string& first, const std::string& last) {
                return fmt::format(R"({{"keyframes": [{{"time": 0, "value": {}}}, {{"time": 0.2, "value": {}}}], {}}})",
                                   first, last, more);
            };
            const double share =
                load_edited({"/environment/rotate=" + track("0", "1")}).whole.environment.rotate.at(0.53).x;
            expect_rotation(R"({"quaternion": )" + track(from, to) + "}", 0.53, at(share));
        }
    }
}

TEST(Edits, MatchAnySpellingMakeParentsAndAppend) {
    const LoadedScene loaded =
        load_edited({"/CAMERA/look-from/2=7", "/render/image/width=5", "/render/samples_per_pixel=2",
                     "/render/max_samples=3", R"(/graph/-={"name": "a"})", "/graph/1/children/-/name=b c",
                     "/materials/a~1b/albedo=0.25", "/materials/A~1B/albedo=1"});
    EXPECT_EQ(loaded.whole.rig->camera(0).look_from.z, 7);
    EXPECT_EQ(loaded.whole.settings.width, 5);
    EXPECT_EQ(loaded.whole.settings.max_samples, 3);
    EXPECT_EQ(loaded.whole.rig->setup(find_node(*loaded.whole.rig, "b c")).parent, find_node(*loaded.whole.rig, "a"));
    EXPECT_EQ(loaded.whole.materials.end()[-2].albedo.fixed.x, 0.25);
}

TEST(Layers, KeepTheirOwnLightsAndAreNoStillsIfKeyed) {
    const TempFolder folder;
    folder.write("set.json", R"({"graph": [{"type": "spot"}]})");
    folder.write("lamp.json", R"({"graph": [{"type": "area", "radiance": )" + one_to_three + "}]}");
    folder.write("ball.json", R"({"graph": [{"type": "sphere", "material": "m"}], "materials": {"m": {"emission": )" +
                                  one_to_three + "}}}");
    const LoadedScene loaded = load_scene(folder.write(
        "s.json", scene_with(R"("graph": [{"type": "point"}], "layers": ["set.json", "lamp.json", "ball.json"])")));
    const std::vector<std::vector<LightKind>> expected{
        {LightKind::point, LightKind::spot}, {LightKind::point, LightKind::area}, {LightKind::point}};
    for (std::size_t i = 0; i < expected.size(); ++i) {
        EXPECT_TRUE(std::ranges::equal(loaded.layers[i].scene.lights, expected[i], {}, &Light::kind)) << i;
        EXPECT_EQ(loaded.layers[i].still, i == 0);
    }
    EXPECT_EQ(find_track(loaded.tracks, "lamp.json#/graph/0/radiance").animated.at(0.5).x, 2);
}

}  // namespace
}  // namespace smear
