#include "materials/texture.hpp"

#include <gtest/gtest.h>

#include "materials/alpha_mask.hpp"
#include "materials/texture_reader.hpp"
#include "support/chi_square.hpp"
#include "support/textures.hpp"

namespace smear {
namespace {

TEST(Texture, WrapsEachAxisInItsOwnWay) {
    // Its value is the column, plus 2 in the upper row.
    Texture texture{shared_texture(Bitmap{2, 2, 1, std::vector<float>{2, 3, 0, 1}})};
    const std::array<float, 5> places{-0.75F, -0.25F, 1, 1.25F, 1.75F};
    const std::array<std::pair<Wrap, std::array<float, 5>>, 3> cases{
        {{Wrap::repeat, {0, 1, 0.5F, 0, 1}}, {Wrap::clamp, {0, 0, 1, 1, 1}}, {Wrap::mirror, {1, 0, 1, 1, 0}}}};
    for (const auto& [across, columns] : cases) {
        for (const auto& [up, rows] : cases) {
            texture.wrap = {across, up};
            for (std::size_t i = 0; i < places.size(); ++i) {
                for (std::size_t j = 0; j < places.size(); ++j)
                    EXPECT_EQ(data_at(texture, {places[i], places[j]}).color.x, columns[i] + 2 * rows[j]);
            }
        }
    }
}

TEST(Texture, TakesAChannelThenGainAndBias) {
    const Texture texture{.bitmap = shared_texture(Bitmap{1, 1, 4, std::vector<float>{1, 2, 3, 0.5F}}),
                          .channel = TextureChannel::green,
                          .gain = {1, 2, -1},
                          .bias = Rgb::all(1)};
    EXPECT_EQ(color_at(texture, {}).color, (Rgb{3, 5, 0}));
    EXPECT_EQ(color_at(texture, {}).alpha, 0.5F);
}

TEST(Texture, CountsColoursByTheirAlphaButNotData) {
    // Opaque white, half-clear grey, and two clear black texels.
    const Texture texture{shared_texture(Bitmap{2, 2, 2, std::vector<float>{1, 1, 0.25F, 0.5F, 0, 0, 0, 0}})};
    for (const float v : {0.26F, 0.5F, 0.75F}) {
        EXPECT_FLOAT_EQ(color_at(texture, {0.25F, v}).color.x, 1);
        EXPECT_FLOAT_EQ(color_at(texture, {0.5F, v}).color.x, (1 + 0.25F * 0.5F) / 1.5F);
    }
    EXPECT_EQ(color_at(texture, {0.5F, 0.25F}).color.x, 0);
    EXPECT_EQ(color_at(texture, {0.25F, 0.5F}).alpha, 0.5F);
    EXPECT_EQ(data_at(texture, {0.25F, 0.5F}).color.x, 0.5F);
}

TEST(Texture, SlopeFollowsItsScaleAndMirror) {
    const Texture texture{.bitmap = shared_texture(Bitmap{4, 1, 1, std::vector<float>{0, 1, 2, 3}}),
                          .scale = {2, 5},
                          .wrap = {Wrap::mirror, Wrap::repeat}};
    const auto slope_at = [&](float u) {
        const Vec2<Float8> uv{u, 0.0F};
        const Vec2<Float8> slope = TextureReader({uv, uv}, ~Mask8{}).slope_at(texture);
        return Vec2f{slope.x[0], slope.y[0]};
    };
    EXPECT_FLOAT_EQ(slope_at(0.25F).x, 8);
    EXPECT_FLOAT_EQ(slope_at(0.75F).x, -8);
    EXPECT_EQ(slope_at(0.25F).y, 0);
}

/// Half of its codes are 0 or the largest, as in a cut-out.
template <class Code>
Bitmap random_bitmap(Random& random, double largest) {
    Bitmap bitmap{1 + random.below(5), 1 + random.below(5), 1 + random.below(4)};
    std::vector<Code> codes(static_cast<std::size_t>(bitmap.width) * bitmap.height * bitmap.channels);
    const bool is_stark = random.below(2) == 0;
    for (Code& code : codes) code = static_cast<Code>(largest * (is_stark ? min(random.below(6), 1) : random.unit()));
    bitmap.texels = std::move(codes);
    return bitmap;
}

Texture random_texture(Random& random) {
    const int depth = random.below(3);
    const auto pair = [&] { return Vec2f{4 * random.unit() - 2, 4 * random.unit() - 2}; };
    return {shared_texture(depth == 0   ? random_bitmap<std::uint8_t>(random, 255)
                           : depth == 1 ? random_bitmap<std::uint16_t>(random, 65535)
                                        : random_bitmap<float>(random, 1)),
            pair(),
            pair(),
            {static_cast<Wrap>(random.below(3)), static_cast<Wrap>(random.below(3))},
            static_cast<TextureChannel>(random.below(6)),
            random.point(2).as<float>(),
            random.point(0.5).as<float>(),
            pair(),
            random.below(4) == 0,
            random.below(4) == 0,
            random.below(4) == 0};
}

TEST(TextureReader, ReadsEachLaneAsThePlainTextureDoes) {
    Random random(31);
    for (int trial = 0; trial < 400; ++trial) {
        const Vec2<Float8> uv{random_lanes(random), random_lanes(random)},
            second_uv{random_lanes(random), random_lanes(random)};
        // The reader may share the addresses or the texels of one map with the next.
        std::array<Texture, 4> textures{random_texture(random), {}, random_texture(random)};
        textures[1] = textures[0];
        textures[1].channel = textures[2].channel;
        textures[3] = textures[2];
        textures[3].bitmap = textures[0].bitmap;
        TextureReader reader({uv, second_uv}, ~Mask8{});
        for (const Texture& texture : textures) {
            const bool is_color = random.below(2) == 0;
            const Texel8 found = is_color ? reader.color_at(texture) : reader.data_at(texture);
            const Vec2<Float8>& at = texture.on_second_uvs ? second_uv : uv;
            for (int lane = 0; lane < lane_count; ++lane) {
                const Vec2f place{at.x[lane], at.y[lane]};
                const Texel expected = is_color ? plain::color_at(texture, place) : plain::data_at(texture, place);
                ASSERT_LT(length(lane_of(found.color, lane) - expected.color), 1e-3) << trial;
                ASSERT_NEAR(found.alpha[lane], expected.alpha, 1e-4) << trial;
            }
        }
    }
}

TEST(TextureReader, ReadsTheNearestTexelOnlyForDiffusedRaysThatCoverMany) {
    Random random(32);
    for (int trial = 0; trial < 400; ++trial) {
        const Vec2<Float8> uv{random_lanes(random), random_lanes(random)};
        Texture smooth = random_texture(random);
        smooth.nearest = smooth.on_second_uvs = false;
        Texture blocky = smooth;
        blocky.nearest = true;
        const unsigned diffused = trial % 2 == 0 ? all_lanes : random.below(all_lanes),
                       wide = trial % 4 == 0 ? all_lanes : random.below(all_lanes);
        const Float8 width = select(mask_of(wide), Float8(1e4F), 0.01F);
        const Texel8 found =
            TextureReader({uv, uv, {{{width, 0.0F}, {0.0F, width}}}, true, mask_of(diffused)}, ~Mask8{})
                .data_at(smooth);
        for (int lane = 0; lane < lane_count; ++lane) {
            const Texel expected =
                plain::data_at(((diffused & wide) >> lane & 1) != 0 ? blocky : smooth, {uv.x[lane], uv.y[lane]});
            ASSERT_LT(length(lane_of(found.color, lane) - expected.color), 1e-3) << trial;
        }
    }
}

TEST(AlphaMask, AgreesWithTheMaterialWhereverItAnswers) {
    Random random(32);
    int answers = 0;
    for (int trial = 0; trial < 3000; ++trial) {
        Material material;
        (trial % 2 == 0 ? material.albedo_texture : material.opacity_texture) = random_texture(random);
        const std::optional<AlphaMask> alpha_mask = AlphaMask::of(material);
        for (int i = 0; alpha_mask && i < 50; ++i) {
            const Vec2f uv{random.unit(), random.unit()};
            ASSERT_NEAR(alpha_mask->factor_at(uv), opacity_at(material, uv), 1e-5) << trial;
            const std::optional<std::uint8_t> code = alpha_mask->uniform_code_at(uv);
            if (!code) continue;
            ASSERT_NEAR(alpha_mask->factor_of(*code), opacity_at(material, uv), 1e-5) << trial;
            ++answers;
        }
    }
    EXPECT_GT(answers, 200);
}

}  // namespace
}  // namespace smear
