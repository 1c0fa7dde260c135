#include "animation/motion.hpp"
#include "animation/product.hpp"
#include "support/near.hpp"
#include "support/random_clip.hpp"

namespace smear {
namespace {

using Four = std::array<double, 4>;

double dot_of(const Four& a, const Four& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3]; }

Four mixed(double s, const Four& a, double t, const Four& b) {
    return {s * a[0] + t * b[0], s * a[1] + t * b[1], s * a[2] + t * b[2], s * a[3] + t * b[3]};
}

Four unit_of(const Four& q) { return mixed(1 / sqrt(dot_of(q, q)), q, 0, {}); }

/// The formulas of appendix C of glTF 2.0, as they are written there.
Four as_specified(const Clip& clip, const Playback& playback, double scene_time) {
    const double length = playback.length, own = scene_time * playback.speed;
    const double time = playback.loop == Loop::clamp    ? own
                        : playback.loop == Loop::repeat ? own - length * std::floor(own / length)
                                                        : abs(std::remainder(own, 2 * length));
    const bool is_spline = clip.interpolation == Clip::Interpolation::cubic_spline;
    const auto element = [&](std::size_t key, std::size_t part) {
        Four value{};
        std::copy_n(&clip.values[(is_spline ? 3 * key + part : key) * clip.stride], clip.count, value.begin());
        return value;
    };
    if (time < clip.times.front()) return element(0, 1);
    std::size_t k = 0;
    while (k + 1 < clip.times.size() && clip.times[k + 1] <= time) ++k;
    if (k + 1 == clip.times.size() || clip.interpolation == Clip::Interpolation::step) return element(k, 1);
    const double seconds = double{clip.times[k + 1]} - clip.times[k], t = (time - clip.times[k]) / seconds;
    const Four a = element(k, 1), b = element(k + 1, 1);
    if (is_spline) {
        return mixed(1, mixed(2 * t * t * t - 3 * t * t + 1, a, seconds * (t * t * t - 2 * t * t + t), element(k, 2)),
                     1, mixed(3 * t * t - 2 * t * t * t, b, seconds * (t * t * t - t * t), element(k + 1, 0)));
    }
    if (clip.count < 4 || a == b) return mixed(1 - t, a, t, b);
    const double cosine = dot_of(unit_of(a), unit_of(b)), angle = std::acos(abs(cosine));
    return mixed(std::sin(angle * (1 - t)), unit_of(a), std::copysign(std::sin(angle * t), cosine), unit_of(b));
}

TEST(Clip, PlaysAsGltfSpecifiesAtAnySpeedAndLoop) {
    Random random(1);
    for (int trial = 0; trial < 600; ++trial) {
        const Clip clip = random_clip(random, 1 + trial % 4);
        const Playback playback = random_playback(random, clip);
        const AnimatedValue animated = played(clip, playback);
        for (int i = 0; i < 20; ++i) {
            const double time = random.between(-3, 5);
            const Four expected = as_specified(clip, playback, time);
            // A key's time may be off by the rounding of its float.
            constexpr double allowed = 1e-4;
            if (clip.count < 4) {
                ASSERT_TRUE(is_near(animated.at(time), {expected[0], expected[1], expected[2]}, allowed)) << trial;
                continue;
            }
            const Quat found = animated.motion ? animated.motion->rotation_at(time) : Quat::from_euler(animated.fixed);
            ASSERT_NEAR(abs(dot_of({found.v.x, found.v.y, found.v.z, found.w}, unit_of(expected))), 1, square(allowed))
                << trial;
        }
    }
}

TEST(Clip, AndProductsOfClipsKeepWithinTheirBounds) {
    Random random(2);
    for (int trial = 0; trial < 1000; ++trial) {
        AnimatedValue animated = random_clip_value(random, 3);
        if (trial % 2 == 0) animated = product(animated, random_clip_value(random, 1));
        if (!animated.motion) continue;
        const double start = random.between(-2, 3);
        const TimeSpan span{start, start + std::pow(10, random.between(-3, 0.7))};
        const MotionBounds bounds = animated.motion->bounds(span);
        for (int i = 0; i < 12; ++i) {
            const double share = random.between(0, 1), seconds = span.duration();
            const Vec3d value = animated.at(span.at(share)), first = animated.at(span.start);
            const Vec3d off_chord = value - lerp(first, animated.at(span.end), share);
            ASSERT_TRUE(animated.range(span).padded(1e-9).contains(value)) << trial;
            ASSERT_TRUE(animated.range(all_time).padded(1e-9).contains(value)) << trial;
            ASSERT_LE(abs(value.y - first.y), bounds.axes[1].slope * seconds + 1e-9) << trial;
            ASSERT_LE(abs(off_chord.y), bounds.axes[1].bend * square(seconds) / 8 + 1e-9) << trial;
        }
    }
}

TEST(Clip, HasNoMotionIfItsValueNeverChanges) {
    const std::vector<float> times{0, 1}, still{2, 2}, opposite{0, 0.6F, 0, 0.8F, 0, -0.6F, 0, -0.8F};
    const std::vector<float> flat{9, 2, 0, 0, 2, 9}, bulging{0, 2, 1, 0, 2, 0}, rising{2, 4};
    using enum Clip::Interpolation;
    EXPECT_FALSE(played({linear, times, still}, {1}).motion);
    EXPECT_FALSE(played({linear, times, opposite, 4, 4}, {1}).motion);
    EXPECT_FALSE(played({cubic_spline, times, flat}, {1}).motion);
    EXPECT_TRUE(played({cubic_spline, times, bulging}, {1}).motion);
    const AnimatedValue paused = played({linear, times, rising}, {1, 0, Loop::repeat});
    EXPECT_FALSE(paused.motion);
    EXPECT_EQ(paused.fixed.x, 2);
}

TEST(Clip, StepsAtTheVeryFrameThatItsFloatStandsFor) {
    for (const double fps : {24.0, 25.0, 30.0, 60.0}) {
        std::vector<float> times, values;
        for (int frame = 0; frame < 2000; ++frame) {
            times.push_back(static_cast<float>(frame / fps));
            values.push_back(static_cast<float>(frame));
        }
        const AnimatedValue animated = played({Clip::Interpolation::step, times, values}, {meant_time(times.back())});
        for (int frame = 1; frame < 2000; ++frame) {
            ASSERT_EQ(animated.at(frame / fps).x, frame);
            ASSERT_EQ(animated.next_break((frame - 0.5) / fps), frame / fps);
        }
    }
}

}  // namespace
}  // namespace smear
