#include <gtest/gtest.h>

#include "support/pictures.hpp"

namespace smear {
namespace {

constexpr int blur_size = 24;

/// A rectangle in the plane z = 0.
struct Card {
    double x = 0;
    double y = 0;
    double degrees = 0;
    double half_width = 0.2;
    double half_height = 0.2;
};
/// From a fraction of the shutter.
using CardPath = std::function<Card(double)>;

/// Worked out without rays: points of the card are dropped into pixels, each with its share of area and time.
std::vector<float> coverage_of(const CardPath& path) {
    constexpr int times = 500, points = 377;
    std::vector<float> coverage(blur_size * blur_size);
    for (int step = 0, n = 0; step < times; ++step) {
        const Card card = path((step + 0.5) / times);
        const double c = std::cos(radians(card.degrees)), s = std::sin(radians(card.degrees));
        const double weight = abs(card.half_width * card.half_height) * blur_size * blur_size / (times * points);
        for (int i = 0; i < points; ++i, ++n) {
            const double u = (2 * std::fmod(n * 0.7548776662466927, 1) - 1) * card.half_width,
                         v = (2 * std::fmod(n * 0.5698402909980532, 1) - 1) * card.half_height;
            const double column = std::floor((1 + card.x + c * u - s * v) * blur_size / 2),
                         row = std::floor((1 - card.y - s * u - c * v) * blur_size / 2);
            if (min(column, row) >= 0 && max(column, row) < blur_size)
                coverage[static_cast<std::size_t>(row * blur_size + column)] += static_cast<float>(weight);
        }
    }
    return coverage;
}

/// A glowing card with the transform `own`, under `parent`.
Image streak_of(const std::string& parent, const std::string& own = R"("scale": 0.2)",
                const std::string& timing = R"(, "shutter_close": 1})", int samples = 512) {
    return render_text(fmt::format(R"({{{}{}, {}, "materials": {{"glow": {{"albedo": 0, "emission": 1}}}},
        "graph": [{{"transform": {{{}}}, "children": [{{{}, "material": "glow", "transform": {{{}}}}}]}}]}})",
                                   flat_camera, timing, render_block(blur_size, samples), parent, unit_card, own));
}

testing::AssertionResult matches(const Image& image, const CardPath& path) {
    const std::vector<float> expected = coverage_of(path);
    const double energy = mean_of(image) / (std::accumulate(expected.begin(), expected.end(), 0.0) /
                                            static_cast<double>(expected.size()));
    const double misplaced = misplaced_share(values_of(image), expected);
    if (abs(energy - 1) < 0.02 && misplaced < 0.06) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the streak has " << energy << " of its energy, and " << misplaced
                                       << " is misplaced";
}

std::string crossing(const std::string& curve, double start = 0) {
    return fmt::format(
        R"("keyframes": [{{"time": {}, "translate": [-0.5, 0, 0], "curve": {}}}, {{"time": {}, "translate": [0.3, 0, 0]}}])",
        start, curve, start + 1);
}

std::string spin_to(double angle) {
    return fmt::format(R"("keyframes": [{{"time": 0}}, {{"time": 1, "rotate": [0, 0, {}]}}])", angle);
}
const std::string on_arm = R"("translate": [0.6, 0, 0], "scale": 0.2)";
Card round_arm(double angle) { return {0.6 * std::cos(radians(angle)), 0.6 * std::sin(radians(angle)), angle}; }

TEST(Blur, OfAStraightMoveAndNotOfAShorterOne) {
    const Image image = streak_of(crossing(R"("linear")"));
    EXPECT_TRUE(matches(image, [](double t) { return Card{-0.5 + 0.8 * t}; }));
    EXPECT_FALSE(matches(image, [](double t) { return Card{-0.5 + 0.72 * t}; }));
}

TEST(Blur, OfArcsAndWholeTurns) {
    for (const double angle : {170, 900})
        EXPECT_TRUE(matches(streak_of(spin_to(angle), on_arm), [=](double t) { return round_arm(angle * t); }))
            << angle;
}

TEST(Blur, OfMoreTurnsThanAreFitted) {
    // Times that are stratified over the shutter are as good as random within a turn.
    EXPECT_TRUE(matches(streak_of(spin_to(360 * 1001), on_arm, R"(, "shutter_close": 1})", 4096),
                        [](double t) { return round_arm(360 * t); }));
}

TEST(Blur, OfAnOvershootingBezier) {
    // With x controls at thirds, x is the parameter itself.
    EXPECT_TRUE(matches(streak_of(crossing(R"({"bezier": [0.333333333, 2.5, 0.666666667, 1.2]})")), [](double t) {
        return Card{-0.5 + 0.8 * (3 * t * (1 - t) * (2.5 * (1 - t) + 1.2 * t) + t * t * t)};
    }));
}

TEST(Blur, OfAKeyInsideTheShutterAndOfACut) {
    EXPECT_TRUE(matches(
        streak_of(
            R"("keyframes": [{"time": 0}, {"time": 0.3, "translate": [0, 0.7, 0]}, {"time": 1, "translate": [0, 0, 0]}])"),
        [](double t) {
            return Card{0, t < 0.3 ? t / 0.3 * 0.7 : 1 - t};
        }));
    EXPECT_TRUE(matches(
        streak_of(
            R"("keyframes": [{"time": 0, "translate": [-0.6, 0, 0], "curve": "hold"}, {"time": 0.3, "translate": [0.6, 0, 0]}])"),
        [](double t) { return Card{t < 0.3 ? -0.6 : 0.6}; }));
}

TEST(Blur, OfAScaleThroughZeroAndUnderAStretchedParent) {
    EXPECT_TRUE(
        matches(streak_of("", R"("keyframes": [{"time": 0, "scale": 0.8}, {"time": 1, "scale": -0.4}])"), [](double t) {
            return Card{0, 0, 0, 0.8 - 1.2 * t, 0.8 - 1.2 * t};
        }));
    EXPECT_TRUE(matches(
        streak_of(R"("scale": [3, 1, 1])", R"("translate": [0.1, 0, 0], "scale": 0.2, )" + spin_to(120)), [](double t) {
            return Card{0.3, 0, 120 * t, 0.6};
        }));
}

TEST(Blur, LateInAShotIsAsAtItsStart) {
    const Image late = streak_of(crossing(R"("linear")", 100'000), R"("scale": 0.2)",
                                 R"(, "shutter_open": 100000, "shutter_close": 100001})");
    EXPECT_TRUE(matches(late, [](double t) { return Card{-0.5 + 0.8 * t}; }));
    EXPECT_LT(misplaced_share(values_of(late), values_of(streak_of(crossing(R"("linear")")))), 1e-3);
}

TEST(Blur, OfARingingSpringAndOfABounce) {
    EXPECT_TRUE(matches(streak_of(crossing(R"("linear")") + R"(, "spring": "wobbly")"), [](double t) {
        const double w = sqrt(175.0);
        return Card{0.3 - 0.8 * std::exp(-5 * t) * (std::cos(w * t) + 5 / w * std::sin(w * t))};
    }));
    EXPECT_TRUE(matches(streak_of(crossing(R"("linear")", -1) + R"(, "bounce": {"amplitude": 0.7})"),
                        [](double t) { return Card{0.3 + 0.56 * std::sin(4 * pi * t) * std::exp(-2 * t)}; }));
}

TEST(Blur, UnderARampedShutter) {
    const Image image = streak_of(crossing(R"("linear")"), R"("scale": 0.2)",
                                  R"(}, "animation": {"end": 1, "fps": 1, "shutter_angle": 360, "shutter_ramp": 0.5})");
    EXPECT_TRUE(
        matches(image, [](double u) { return Card{-0.5 + 0.8 * (u < 0.5 ? sqrt(u / 2) : 1 - sqrt((1 - u) / 2))}; }));
}

TEST(RollingShutter, LeansAMovingBar) {
    const Image image = streak_of(crossing(R"("linear")"), R"("scale": [0.1, 2, 1])",
                                  R"(}, "animation": {"end": 1, "shutter_angle": 0, "rolling_shutter": 0.5})");
    const auto center_of_row = [&](int y) {
        double sum = 0, moment = 0;
        for (int x = 0; x < blur_size; ++x) {
            sum += pixel_of(image, x, y);
            moment += pixel_of(image, x, y) * (x + 0.5);
        }
        return moment / sum;
    };
    // It moves 0.4 units while the shutter rolls down 2.
    EXPECT_NEAR(degrees(std::atan((center_of_row(21) - center_of_row(1)) / 20)), degrees(std::atan(0.4 / 2)), 0.1);
    EXPECT_NEAR(center_of_row(0), (1 - 0.5 + 0.4 * 0.5 / blur_size) * blur_size / 2, 0.05);
}

TEST(Blur, EqualsTheMeanOfSharpFrames) {
    const std::string lamp =
        R"(, "transform": {"keyframes": [{"time": 0, "translate": [-1, 0, 0], "curve": "ease-in"}, {"time": 1, "translate": [1, 0, 0], "rotate": [0, 70, 0], "scale": 1.5}]})";
    for (const auto& [camera_key, lamp_motion] : {std::pair<std::string, std::string>{R"("vfov": 50)", lamp},
                                                  {R"("look_at": [1.5, 0, 0])", ""},
                                                  {R"("vfov": 20, "aperture_radius": 0.2)", ""}}) {
        Scene scene =
            load_scene_text(
                fmt::format(
                    R"({{"camera": {{"look_from": [0, 2, 4], "look_at": [0, 0, 0], "vfov": 50, "focus_distance": 3, "shutter_close": 1,
            "keyframes": [{{"time": 0}}, {{"time": 1, {}}}]}}, {}, "materials": {{"lamp": {{"emission": 20, "visible": false}}}},
            "graph": [{{{}, "transform": {{"rotate": [90, 0, 0], "scale": 2}}}}, {{"type": "sphere", "radius": 0.5, "center": [0, 0.5, 0]}},
                      {{"type": "sphere", "material": "lamp", "radius": 0.3, "center": [0.5, 2, 0]{}}}]}})",
                    camera_key, render_block(16, 2048, R"("max_depth": 2)"), unit_card, lamp_motion))
                .whole;
        const Image blurred = render_scene(scene);
        constexpr int frames = 64;
        std::vector<float> mean(blurred.pixel_count());
        for (int i = 0; i < frames; ++i) {
            scene.timeline.still = {(i + 0.5) / frames, (i + 0.5) / frames};
            scene.settings.max_samples = 32;
            scene.settings.seed = i;
            const Image sharp = render_scene(scene);
            for (std::size_t p = 0; p < mean.size(); ++p) mean[p] += values_of(sharp)[p] / frames;
        }
        EXPECT_LT(misplaced_share(values_of(blurred), mean), 0.015) << camera_key;
    }
}

TEST(Blur, IsNoneWhereCameraAndObjectMoveTogether) {
    const auto riding = [](const std::string& transform) {
        return render_text(
            fmt::format(R"({{{}, "parent": "n", "shutter_close": 1}}, {}, "materials": {{"glow": {{"emission": 1}}}},
            "graph": [{{"name": "n", "transform": {{{}}}, "children": [{{{}, "material": "glow", "transform": {{"scale": 0.4}}}}]}}]}})",
                        flat_camera, render_block(16, 64), transform, unit_card));
    };
    const Image moving = riding(
        R"("keyframes": [{"time": 0, "curve": "ease"}, {"time": 1, "translate": [30, 5, 0], "rotate": [40, 500, 0]}])");
    EXPECT_LT(misplaced_share(values_of(moving), values_of(riding(""))), 1e-3);
}

TEST(Adaptive, KeepsAThinFastStreakAndSkipsWhatIsEmpty) {
    Scene scene =
        load_scene_text(
            fmt::format(
                R"({{{}, "shutter_close": 1}}, {}, "materials": {{"glow": {{"emission": 1}}}}, "graph": [{{{}, "material": "glow",
        "transform": {{"scale": [0.004, 0.2, 1], {}}}}}]}})",
                flat_camera, render_block(32, 4096, R"("noise_threshold": 0.05, "passes": ["samples"])"), unit_card,
                crossing(R"("linear")")))
            .whole;
    // The mean of one picture scatters by nearly 1%.
    constexpr int seeds = 8;
    double sum = 0;
    for (scene.settings.seed = 0; scene.settings.seed < seeds; ++scene.settings.seed) {
        const Image image = render_scene(scene);
        sum += mean_of(image);
        EXPECT_EQ(pixel_of(image, 0, 0, "samples"), 16);
        EXPECT_EQ(pixel_of(image, 16, 16, "samples"), 4096);
    }
    EXPECT_NEAR(sum / seeds / (0.004 * 0.2), 1, 0.01);
}

}  // namespace
}  // namespace smear
