#include "support/messages.hpp"
#include "support/near.hpp"
#include "support/random.hpp"
#include "support/scene_text.hpp"

namespace smear {
namespace {

LoadedScene keyed(std::string_view keys, std::string_view more = "") {
    return load_scene_text(scene_of_transform(fmt::format(R"({{"keyframes": [{}]{}}})", keys, more)));
}

LoadedScene turning(double from, double to, std::string_view more = "") {
    return keyed(fmt::format(R"({{"time": 0, "rotate": [0, {}, 0]}}, {{"time": 1, "rotate": [0, {}, 0]}})", from, to),
                 more);
}

TEST(Keyframes, KeepWholeTurns) {
    EXPECT_TRUE(is_near(pose_of(turning(0, 360), 0.25).apply({1, 0, 0}), {0, 0, -1}));
    EXPECT_TRUE(is_near(pose_of(turning(0, 180), 0.25).apply({1, 0, 0}), {0.7071, 0, -0.7071}, 1e-4));
    EXPECT_TRUE(is_near(pose_of(turning(0, 270), 0.25).apply({1, 0, 0}), {0.3827, 0, -0.9239}, 1e-4));
    EXPECT_TRUE(is_near(pose_of(turning(170, -170), 0.25).apply({1, 0, 0}), {-0.9962, 0, -0.0872}, 1e-4));
    EXPECT_TRUE(
        is_near(pose_of(turning(170, -170, R"(, "rotation_path": "literal")"), 0.5).apply({1, 0, 0}), {1, 0, 0}));
    EXPECT_TRUE(is_near(pose_of(turning(0, 300, R"(, "rotation_path": "shortest")"), 0.5).apply({1, 0, 0}),
                        {sqrt(0.75), 0, 0.5}));
}

TEST(Keyframes, WarnOfAWrappedHeadingAndOfACurveOnTheLastKey) {
    EXPECT_TRUE(
        mentions(turning(170, -170).warnings.at(0), "/keyframes/1/rotate: 170 to -170 degrees turns the short way"));
    EXPECT_TRUE(turning(170, -170, R"(, "rotation_path": "auto")").warnings.empty());
    EXPECT_TRUE(
        mentions(keyed(R"({"time": 2, "curve": "ease"}, {"time": 1})").warnings.at(0), "move it to key 1, at time 1"));
}

TEST(Keyframes, ComposeWithoutShear) {
    const LoadedScene loaded = load_scene_text(scene_with(R"("graph": [{"transform": {"scale": [2, 1, 1]}, "children": [
        {"transform": {"rotate": [0, 0, 90]}, "children": [{"name": "n", "transform": {"translate": [1, 0, 0]}}]}]}])"));
    EXPECT_TRUE(is_near(pose_of(loaded, 0).translation, {0, 2, 0}));
}

TEST(Keyframes, AreSortedCarriedForwardAndClamped) {
    const LoadedScene loaded = keyed(R"({"frame": 48, "scale": 3}, {"time": 0}, {"time": 1, "translate": [4, 0, 0]})",
                                     R"(, "translate": [2, 0, 0])");
    EXPECT_TRUE(is_near(pose_of(loaded, -5).translation, {2, 0, 0}));
    EXPECT_TRUE(is_near(pose_of(loaded, 0.5).translation, {3, 0, 0}));
    EXPECT_TRUE(is_near(pose_of(loaded, 1.5).apply({1, 0, 0}), {6, 0, 0}));
    EXPECT_TRUE(is_near(pose_of(loaded, 9).apply({1, 0, 0}), {7, 0, 0}));
}

TEST(Keyframes, CutAtAHoldAndAtTwoKeysOfOneTime) {
    const LoadedScene loaded = keyed(
        R"({"time": -100, "curve": "hold"}, {"time": 0.001, "translate": [1, 0, 0]}, {"time": 2}, {"time": 2, "translate": [5, 0, 0]})");
    EXPECT_EQ(pose_of(loaded, std::nextafter(0.001, 0)).translation.x, 0);
    EXPECT_EQ(pose_of(loaded, 0.001).translation.x, 1);
    EXPECT_EQ(pose_of(loaded, 1.999).translation.x, 1);
    EXPECT_EQ(pose_of(loaded, 2).translation.x, 5);
}

TEST(Keyframes, SplineHasTheSlopeBetweenAKeysNeighbours) {
    const LoadedScene loaded = keyed(
        R"({"time": 0, "curve": "spline"}, {"time": 1, "translate": [1, 0, 0], "scale": 3, "curve": "spline"}, {"time": 4, "translate": [10, 0, 0]})");
    // Tangents of 1 and 2.5 over the first second.
    EXPECT_NEAR(pose_of(loaded, 0.5).translation.x, 0.5 + (1 - 2.5) / 8, 1e-12);
    EXPECT_NEAR((pose_of(loaded, 1 + 1e-6).translation.x - 1) / 1e-6, 2.5, 1e-4);
    EXPECT_NEAR(pose_of(loaded, 0.5).scale.x, 2, 1e-12);
}

TEST(Keyframes, ThatAreAllAlikeAreNotAnimated) {
    EXPECT_FALSE(keyed(R"({"time": 0, "scale": 2}, {"time": 1})").whole.rig->is_animated(0));
    EXPECT_TRUE(turning(0, 360).whole.rig->is_animated(0));
}

// A second reading of the rules, with matrices in place of quaternions.
using Axes = std::array<Vec3d, 3>;

Vec3d turned(const Axes& m, const Vec3d& v) { return m[0] * v.x + m[1] * v.y + m[2] * v.z; }
Axes product(const Axes& a, const Axes& b) { return {turned(a, b[0]), turned(a, b[1]), turned(a, b[2])}; }

Axes rodrigues(const Vec3d& axis, double angle) {
    Axes m{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    for (Vec3d& v : m)
        v = v * std::cos(angle) + cross(axis, v) * std::sin(angle) + axis * (dot(axis, v) * (1 - std::cos(angle)));
    return m;
}

Axes euler_axes(const Vec3d& d) {
    return product(rodrigues({0, 1, 0}, radians(d.y)),
                   product(rodrigues({1, 0, 0}, radians(d.x)), rodrigues({0, 0, 1}, radians(d.z))));
}

Axes rotation_between(const Vec3d& from, const Vec3d& to, double eased) {
    Vec3d change = to - from;
    for (int i = 0; i < 3; ++i) {
        if (abs(from[i]) <= 180 && abs(to[i]) <= 180 && abs(change[i]) > 180)
            change[i] = std::remainder(change[i], 360);
    }
    if (max_of(abs_each(change)) >= 180) return euler_axes(from + change * eased);
    const Axes a = euler_axes(from), b = euler_axes(to);
    const Vec3d twice_sine = cross(a[0], b[0]) + cross(a[1], b[1]) + cross(a[2], b[2]);
    const double twice_cosine = dot(a[0], b[0]) + dot(a[1], b[1]) + dot(a[2], b[2]) - 1;
    return product(rodrigues(normalize(twice_sine), std::atan2(length(twice_sine), twice_cosine) * eased), a);
}

TEST(Keyframes, InRandomTreesAgreeWithMatrices) {
    Random random(3);
    for (int trial = 0; trial < 200; ++trial) {
        const double time = random.between(-0.2, 1.2), u = std::clamp(time, 0.0, 1.0);
        Vec3d position, scale{1, 1, 1};
        Axes rotation = euler_axes({});
        std::string opening, closing;
        for (int depth = 0; depth < 4; ++depth) {
            const double reach = random.below(2) == 0 ? 180 : 700;
            const std::array<Vec3d, 6> v{random.point(3), random.point(reach), random.point(2),
                                         random.point(3), random.point(reach), random.point(2)};
            const int curve = random.below(3);
            const double eased =
                std::array{u, u * u * (3 - 2 * u), 1 + 2.70158 * std::pow(u - 1, 3) + 1.70158 * square(u - 1)}[curve];
            position += turned(rotation, scale * lerp(v[0], v[3], eased));
            rotation = product(rotation, rotation_between(v[1], v[4], eased));
            scale = scale * lerp(v[2], v[5], eased);
            opening += fmt::format(
                R"({{"name": "{}", "transform": {{"keyframes": [{{"time": 0, "translate": {}, "rotate": {}, "scale": {}, "curve": "{}"}},
                {{"time": 1, "translate": {}, "rotate": {}, "scale": {}}}]}}, "children": [)",
                depth, json_of(v[0]), json_of(v[1]), json_of(v[2]),
                std::array{"linear", "smoothstep", "ease-out-back"}[curve], json_of(v[3]), json_of(v[4]),
                json_of(v[5]));
            closing += "]}";
        }
        const Pose pose =
            pose_of(load_scene_text(scene_with(fmt::format(R"("graph": [{}{}])", opening, closing))), time, "3");
        ASSERT_TRUE(is_near(pose.apply({1, 2, 3}), position + turned(rotation, scale * Vec3d{1, 2, 3}), 1e-8)) << trial;
    }
}

}  // namespace
}  // namespace smear
