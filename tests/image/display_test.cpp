#include <gtest/gtest.h>

#include "image/color.hpp"
#include "image/display_codes.hpp"
#include "support/near.hpp"

namespace smear {
namespace {

TEST(Agx, HasTheValuesOfItsFormula) {
    // The published formula, worked out in double precision.
    const auto agx = [](const Rgb& color) { return apply_display(color, {0, ToneMap::agx}); };
    EXPECT_TRUE(is_near(agx({0.18F, 0.18F, 0.18F}), {0.21447, 0.21453, 0.21454}, 1e-4));
    EXPECT_TRUE(is_near(agx({1, 1, 1}), {0.58998, 0.59021, 0.59022}, 1e-4));
    EXPECT_TRUE(is_near(agx({1, 0, 0}), {0.71942, 0.03949, 0.03955}, 1e-4));
    EXPECT_TRUE(is_near(agx({0.05F, 0.4F, 6}), {0.40275, 0.52112, 0.96529}, 1e-4));
    EXPECT_EQ(max_of(agx({})), 0);
    float last = 0;
    for (int stop = -12; stop < 100; ++stop) {
        const float grey = agx(Rgb::all(std::exp2(static_cast<float>(stop)))).y;
        EXPECT_TRUE(grey >= last && grey <= 1) << stop;
        last = grey;
    }
}

/// The dithered codes of a square of one grey, which is given as a code.
std::vector<std::uint8_t> dithered_grey(float code, int size, int frame = 0, std::optional<Placement> place = {}) {
    const std::vector<float> values(static_cast<std::size_t>(size) * size, linear_from_srgb(code / 255));
    return display_codes(
        {size, size, {{"R", values}, {"G", values}, {"B", values}}, {{"smear/frame", std::to_string(frame)}}, place},
        {.dither = true});
}

TEST(Dither, KeepsTheMeanAndEveryWholeCode) {
    for (const float code : {0.1F, 7.25F, 100.5F, 180.8F, 254.9F}) {
        const std::vector<std::uint8_t> codes = dithered_grey(code, 128);
        double sum = 0;
        for (std::size_t i = 0; i < codes.size(); i += 4) {
            sum += codes[i];
            ASSERT_TRUE(abs(static_cast<float>(codes[i]) - code) < 1 && codes[i + 2] == codes[i] &&
                        codes[i + 3] == 255);
        }
        // Four standard errors.
        EXPECT_NEAR(sum / (128 * 128), code, 4 * 0.5 / 128);
    }
    for (int code = 0; code < 256; ++code) {
        const std::vector<std::uint8_t> codes = dithered_grey(static_cast<float>(code), 32);
        for (std::size_t i = 0; i < codes.size(); i += 4) ASSERT_EQ(codes[i], code);
    }
}

TEST(Dither, DependsOnTheFrameAndThePlaceInTheWholeImage) {
    const std::vector<std::uint8_t> whole = dithered_grey(9.5F, 16, 3),
                                    crop = dithered_grey(9.5F, 8, 3, Placement{5, 2, 16, 16});
    for (std::size_t i = 0; i < 64; ++i) EXPECT_EQ(crop[4 * i], whole[4 * ((2 + i / 8) * 16 + 5 + i % 8)]);
    EXPECT_NE(whole, dithered_grey(9.5F, 16, 4));
}

}  // namespace
}  // namespace smear
