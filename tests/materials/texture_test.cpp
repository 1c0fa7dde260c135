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

}  // namespace
}  // namespace smear
