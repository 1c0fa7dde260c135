#include "image/mip_map.hpp"

#include <Imath/half.h>
#include <gtest/gtest.h>

#include "image/image_file.hpp"
#include "image/png.hpp"
#include "image/texture_bitmap.hpp"
#include "support/messages.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

TEST(Half, AgreesWithImathOnEveryFiniteValue) {
    for (std::uint16_t bits = 0; bits < 0x7C00; ++bits) {
        const float value = Imath::half(Imath::half::FromBits, bits);
        ASSERT_EQ(static_cast<float>(Half{bits}), value);
        ASSERT_EQ(Half::from(value * 1.0001F).bits, bits);
    }
}

TEST(MipMap, KeepsTheMeanLightAtEveryLevelOfAnySize) {
    Random random(71);
    for (int trial = 0; trial < 40; ++trial) {
        const int width = 1 + random.below(40), height = 1 + random.below(40), channels = 1 + random.below(4);
        std::vector<std::uint8_t> codes(std::size_t{1} * width * height * channels);
        for (std::uint8_t& code : codes) code = static_cast<std::uint8_t>(random.below(256));
        const Bitmap bitmap{width, height, channels, codes};
        const auto covered = [](const Texel& texel) { return double{texel.color.y} * texel.alpha; };
        double whole = 0;
        for (int i = 0; i < width * height; ++i)
            whole += covered(texel_of(bitmap, i % width, i / width, true)) / (width * height);
        const MipMap map(bitmap, TexelFilter::color_by_alpha);
        for (const MipMap::Level& level : std::span(map.levels()).subspan(1)) {
            const auto count = static_cast<int>(level.width * level.height);
            double mean = 0;
            for (int i = 0; i < count; ++i)
                mean += covered(texel_of(map.texels(), static_cast<int>(level.first) + i, 0, false)) / count;
            ASSERT_NEAR(mean, whole, 1e-3) << trial;
        }
    }
}

TEST(StoredBitmap, GoesToAFileBeyondTheBudgetAndReadsTheSame) {
    std::vector<float> texels(std::size_t{512} * 1024);
    for (std::size_t i = 0; i < texels.size(); ++i) texels[i] = static_cast<float>(i);
    const StoredBitmap kept({512, 1024, 1, texels}, SIZE_MAX), spilled({512, 1024, 1, texels}, 3 << 20);
    EXPECT_FALSE(kept.is_in_file());
    EXPECT_TRUE(spilled.is_in_file());
    spilled.drop_pages();
    EXPECT_TRUE(std::ranges::equal(std::get<std::span<const float>>(spilled.view().texels), texels));
}

TEST(TextureBitmap, ReadsALargeFileOnceWhenItsTexelsAreWanted) {
    const std::vector<float> grey(std::size_t{600} * 600, 0.5F);
    const std::string bytes = encode_png({600, 600, {{"R", grey}, {"G", grey}, {"B", grey}}});
    int reads = 0;
    const TextureBitmap bitmap(bitmap_shape(bytes.substr(0, 400), "t"), "t", [&] { return ++reads > 0 ? bytes : ""; });
    std::vector<std::string> warnings;
    bitmap.decode_if_small(warnings);
    EXPECT_EQ(reads, 0);
    EXPECT_NEAR(texel_of(bitmap.decoded(), 599, 599, true).color.x, 0.5, 0.005);
    EXPECT_EQ(bitmap.mip_map(TexelFilter::color).levels()[1].width, 300);
    EXPECT_EQ(reads, 1);
}

}  // namespace
}  // namespace smear
