#include "animation/spring.hpp"

#include <gtest/gtest.h>

namespace smear {
namespace {

Spring spring_through(const std::vector<std::pair<double, double>>& times_and_values, const SpringSettings& settings,
                      double velocity = 0) {
    std::vector<Key> keys;
    keys.reserve(times_and_values.size());
    for (const auto& [time, value] : times_and_values) keys.push_back({time, {value}});
    return {keys, settings, {velocity}};
}

TEST(Spring, AgreesWithAFineIntegrationInEveryRegime) {
    for (const double friction : {0.0, 5.0, 20 - 1e-7, 20 - 1e-13, 20.0, 20 + 1e-13, 20 + 1e-7, 45.0, 2000.0}) {
        const Spring spring = spring_through({{0, 1}, {0.25, 4}, {1, -2}}, {100, friction}, 7);
        // The midpoint method.
        constexpr int steps = 200'000;
        double x = 1, v = 7;
        for (int i = 0; i < steps; ++i) {
            const double h = 1.0 / steps, target = i < steps / 4 ? 4 : -2;
            const double half_x = x + v * h / 2, half_v = v + (100 * (target - x) - friction * v) * h / 2;
            x += half_v * h;
            v += (100 * (target - half_x) - friction * half_v) * h;
            if (i % 1000 != 0) continue;
            ASSERT_NEAR(spring.at((i + 1) * h).x, x, 1e-6) << "friction " << friction;
        }
    }
}

TEST(SteppedSpring, StaysWithinOnePercentOfTheClosedFormAndEnds) {
    for (const SpringSettings preset : {SpringSettings{400, 30}, {200, 20}, {100, 15}, {200, 40}, {200, 10}}) {
        const Spring exact = spring_through({{0, 0}, {1, 300}}, preset);
        SteppedSpring stepped(0, 300, 0, preset.tension, preset.friction);
        int step = 1;
        for (; !stepped.step(0.001); ++step) ASSERT_NEAR(stepped.position(), exact.at(step * 0.001).x, 3);
        EXPECT_GT(step, 300);
        EXPECT_NEAR(stepped.position(), 300, 0.005);
    }
}

TEST(SteppedSpring, CapsAStepAndCarriesTheRemainder) {
    const SteppedSpring start(0, 1, 0, 200, 20);
    SteppedSpring capped = start, whole = start, in_parts = start, once = start;
    capped.step(5);
    whole.step(0.083);
    for (int i = 0; i < 332; ++i) in_parts.step(0.00025);
    once.step(0.0019);
    EXPECT_EQ(capped.position(), whole.position());
    EXPECT_EQ(in_parts.position(), whole.position());
    EXPECT_DOUBLE_EQ(once.velocity(), 0.2);
    EXPECT_DOUBLE_EQ(once.position(), 0.0002);
}

}  // namespace
}  // namespace smear
