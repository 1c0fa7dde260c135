#include "animation/curve.hpp"

#include <gtest/gtest.h>

#include "support/random.hpp"

namespace smear {
namespace {

TEST(Curve, HasTheDocumentedValues) {
    const std::vector<std::pair<Easing, std::array<double, 3>>> table{
        {Easing::linear, {0.25, 0.5, 0.75}},
        {Easing::ease, {0.40851, 0.80240, 0.96046}},
        {Easing::ease_in, {0.09346, 0.31536, 0.62186}},
        {Easing::ease_out, {0.37814, 0.68464, 0.90654}},
        {Easing::ease_in_out, {0.12916, 0.5, 0.87084}},
        {Easing::smoothstep, {0.15625, 0.5, 0.84375}},
        {Easing::ease_out_cubic, {0.57813, 0.875, 0.98438}},
        {Easing::ease_out_back, {0.81741, 1.08770, 1.06414}}};
    for (const auto& [easing, values] : table) {
        for (int i = 0; i < 3; ++i) EXPECT_NEAR(ease(easing, 0.25 * (i + 1)), values[i], 6e-6);
        EXPECT_EQ(ease(easing, -1), 0);
        EXPECT_NEAR(ease(easing, 2), 1, 1e-15);
    }
    EXPECT_NEAR(Curve::named(Easing::ease_out_back).bounds({0, 1}).range.high, 1.1, 1e-5);
}

TEST(Curve, BezierPassesThroughItsOwnPointsEvenWhereItIsVertical) {
    Random random(2);
    for (int trial = 0; trial < 5000; ++trial) {
        const auto control = [&] { return random.below(3) == 0 ? random.below(2) : random.between(0, 1); };
        const double x1 = control(), x2 = control(), y1 = random.between(-2, 3), y2 = random.between(-2, 3),
                     s = random.between(0, 1);
        const auto bernstein = [s](double p1, double p2) {
            return 3 * s * (1 - s) * ((1 - s) * p1 + s * p2) + s * s * s;
        };
        ASSERT_NEAR(cubic_bezier(x1, y1, x2, y2, bernstein(x1, x2)), bernstein(y1, y2), 1e-7) << trial;
    }
}

}  // namespace
}  // namespace smear
