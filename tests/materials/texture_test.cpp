#include "materials/texture.hpp"

#include <gtest/gtest.h>

namespace smear {
namespace {

TEST(Texture, WrapsEachAxisInItsOwnWay) {
    // Its value is the column, plus 2 in the upper row.
    Texture texture{std::make_shared<const Bitmap>(Bitmap{2, 2, 1, std::vector<float>{2, 3, 0, 1}})};
    const std::array<float, 5> places{-0.75F, -0.25F, 1, 1.25F, 1.75F};
    const std::array<std::pair<Wrap, std::array<float, 5>>, 3> cases{
        {{Wrap::repeat, {0, 1, 0.5F, 0, 1}}, {Wrap::clamp, {0, 0, 1, 1, 1}}, {Wrap::mirror, {1, 0, 1, 1, 0}}}};
    for (const auto& [across, columns] : cases) {
        for (const auto& [up, rows] : cases) {
            texture.wrap = {across, up};
            for (std::size_t i = 0; i < places.size(); ++i) {
                for (std::size_t j = 0; j < places.size(); ++j)
                    EXPECT_EQ(texture.data_at({places[i], places[j]}).color.x, columns[i] + 2 * rows[j]);
            }
        }
    }
}

TEST(Texture, TakesAChannelThenGainAndBias) {
    const Texture texture{.bitmap = std::make_shared<const Bitmap>(Bitmap{1, 1, 4, std::vector<float>{1, 2, 3, 0.5F}}),
                          .channel = TextureChannel::green,
                          .gain = {1, 2, -1},
                          .bias = Rgb::all(1)};
    EXPECT_EQ(texture.color_at({}).color, (Rgb{3, 5, 0}));
    EXPECT_EQ(texture.color_at({}).alpha, 0.5F);
}

TEST(Texture, CountsColoursByTheirAlphaButNotData) {
    // Opaque white, half-clear grey, and two clear black texels.
    const Texture texture{
        std::make_shared<const Bitmap>(Bitmap{2, 2, 2, std::vector<float>{1, 1, 0.25F, 0.5F, 0, 0, 0, 0}})};
    for (const float v : {0.26F, 0.5F, 0.75F}) {
        EXPECT_FLOAT_EQ(texture.color_at({0.25F, v}).color.x, 1);
        EXPECT_FLOAT_EQ(texture.color_at({0.5F, v}).color.x, (1 + 0.25F * 0.5F) / 1.5F);
    }
    EXPECT_EQ(texture.color_at({0.5F, 0.25F}).color.x, 0);
    EXPECT_EQ(texture.color_at({0.25F, 0.5F}).alpha, 0.5F);
    EXPECT_EQ(texture.data_at({0.25F, 0.5F}).color.x, 0.5F);
}

TEST(Texture, SlopeFollowsItsScaleAndMirror) {
    const Texture texture{.bitmap = std::make_shared<const Bitmap>(Bitmap{4, 1, 1, std::vector<float>{0, 1, 2, 3}}),
                          .scale = {2, 5},
                          .wrap = {Wrap::mirror, Wrap::repeat}};
    EXPECT_FLOAT_EQ(texture.slope_at({0.25F, 0}).x, 8);
    EXPECT_FLOAT_EQ(texture.slope_at({0.75F, 0}).x, -8);
    EXPECT_EQ(texture.slope_at({0.25F, 0}).y, 0);
}

}  // namespace
}  // namespace smear
