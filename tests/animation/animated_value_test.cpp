#include "animation/animated_value.hpp"

#include <gtest/gtest.h>

#include "animation/keying.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

constexpr Field travelling_field{.follows_spline = true, .accumulates = true};

/// Its z never changes.
AnimatedValue random_animated(Random& random) {
    std::vector<Key> keys(2 + random.below(3));
    for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i] = {0.5 * static_cast<double>(i) + random.between(0, 0.3),
                   {random.between(-2, 2), random.between(-2, 2), 7},
                   Curve::named(static_cast<Easing>(random.below(8))),
                   random.below(4) == 0};
    }
    Keying keying{.loop = static_cast<Loop>(random.below(4))};
    switch (random.below(4)) {
        case 0: keying.bounce = BounceSettings{.frequency = 5, .duration = 0.3}; break;
        case 1: keying.spring = SpringSettings{200, random.between(0, 60)}; break;
        case 2:
            return animate_by_gate(travelling_field,
                                   {.toggles = {0.1, 0.2, 0.9}, .closed = keys[0].value, .open = keys[1].value},
                                   keying.path);
        default: break;
    }
    return animate_by_keys(travelling_field, keys, keying);
}

TEST(AnimatedValue, RangeHoldsEveryValueOverShortAndEndlessSpans) {
    Random random(12);
    for (int trial = 0; trial < 2000; ++trial) {
        const AnimatedValue animated = random_animated(random);
        const double start = random.between(-2, 3), end = start + std::pow(10, random.between(-3, 1));
        for (const TimeSpan span : {TimeSpan{start, end}, {-infinity, end}, {start, infinity}, {-infinity, infinity}}) {
            const Box3d range = animated.range(span);
            ASSERT_EQ(range.low.z, 7) << trial;
            ASSERT_EQ(range.high.z, 7) << trial;
            ASSERT_GE(animated.phase(span), 0) << trial;
            for (int i = 0; i < 10; ++i) {
                const Vec3d value = animated.at(random.between(max(span.start, -20.0), min(span.end, 20.0)));
                ASSERT_TRUE(range.padded(1e-9).contains(value)) << trial;
            }
        }
    }
}

TEST(AnimatedValue, HasAMotionOnlyIfItVaries) {
    const std::vector<Key> level{{0, {3}}, {1, {3}}};
    EXPECT_FALSE(animate_by_keys({}, level).motion);
    EXPECT_FALSE(animate_by_keys({}, level, {.spring = SpringSettings{}}).motion);
    const AnimatedValue flicked = animate_by_keys({}, level, {.spring = SpringSettings{100, 0}, .velocity = {10}});
    EXPECT_NEAR(flicked.at(0.1).x, 3 + std::sin(1), 1e-12);
    EXPECT_DOUBLE_EQ(flicked.phase({0, 0.5}), 5);
}

TEST(AnimatedValue, AccumulatesOnlyIfItsFieldDoes) {
    const std::vector<Key> rise{{0, {0}}, {1, {4}}};
    EXPECT_EQ(animate_by_keys(travelling_field, rise, {Loop::accumulate}).at(2.5).x, 10);
    EXPECT_EQ(animate_by_keys({}, rise, {Loop::accumulate}).at(2.5).x, 2);
}

}  // namespace
}  // namespace smear
