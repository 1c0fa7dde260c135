#include <stb_image_write.h>

#include "image/color.hpp"
#include "image/image_file.hpp"
#include "smear/compare.hpp"
#include "support/messages.hpp"
#include "support/near.hpp"
#include "support/random.hpp"
#include "support/temp_folder.hpp"

namespace smear {
namespace {

Image random_image(int size, std::uint64_t seed) {
    Random random(seed);
    Image image{size, size, {{"R"}, {"G"}, {"B"}}, {{"smear/note", "text"}}};
    for (Channel& channel : image.channels)
        std::generate_n(std::back_inserter(channel.values), image.pixel_count(), [&] { return random.unit(); });
    return image;
}

TEST(ImageFile, ExrIsLosslessAndPngIsWithinACode) {
    const TempFolder folder;
    Image image = random_image(9, 1);
    image.placement = {2, 3, 20, 30};
    for (const auto& [name, half, tolerance] :
         {std::tuple{"a.exr", false, 0.0}, {"b.EXR", true, 5e-4}, {"c.png", false, 5e-3}}) {
        write_image(folder / name, image, {half});
        const Image read = read_image(folder / name);
        EXPECT_EQ(read.metadata, image.metadata);
        for (std::size_t i = 0; i < image.pixel_count(); ++i)
            ASSERT_NEAR(read.find("G")->values[i], image.find("G")->values[i], tolerance);
    }
    EXPECT_EQ(read_image(folder / "a.exr").placement.value_or(Placement{}).y, 3);
}

TEST(ImageFile, CutOffAnywhereIsRefusedInEveryFormat) {
    const TempFolder folder;
    const Image image = random_image(24, 2);
    write_image(folder / "a.exr", image);
    write_image(folder / "a.png", image);
    for (const int width : {4, 12})
        stbi_write_hdr((folder / ("a" + std::to_string(width) + ".hdr")).c_str(), width, 16, 3,
                       image.channels[0].values.data());
    stbi_write_jpg((folder / "a.jpg").c_str(), 24, 24, 3, image.channels[0].values.data(), 90);
    for (const std::string& name : folder.list()) {
        const std::string bytes = folder.read(name);
        EXPECT_GT(decode_bitmap(bytes, name).width, 0);
        for (std::size_t size = 0; size + 4 < bytes.size(); size += 1 + size / 7) {
            ASSERT_TRUE(mentions(error_from([&] { decode_bitmap(bytes.substr(0, size), name); }), name + ": ")) << size;
        }
    }
}

TEST(ImageFile, ATgaThatEndsWithinItsLastRowIsRefusedAtAnyWidth) {
    for (char width = 1; width < 70; ++width) {
        // Uncompressed, with 8 rows of 32 bits.
        std::string tga("\0\0\2\0\0\0\0\0\0\0\0\0?\0\x08\0\x20\x08", 18);
        tga[12] = width;
        tga.append(std::size_t{4} * 8 * width, 'x');
        EXPECT_EQ(decode_bitmap(tga, "a.tga").width, width);
        tga.resize(tga.size() - 2);
        EXPECT_TRUE(mentions(error_from([&] { decode_bitmap(tga, "a.tga"); }), "cut-off")) << int{width};
    }
}

TEST(ImageFile, APngKeepsAnyMetadataAndIsRefusedIfAnyByteIsDamagedOrMissing) {
    const TempFolder folder;
    Image image = random_image(3, 4);
    image.metadata = {{std::string(100, 'k'), ""}, {" 鍵 ", std::string("a\0b", 3)}};
    write_image(folder / "a.png", image);
    const std::string bytes = folder.read("a.png");
    EXPECT_EQ(decode_image(bytes, "a.png").metadata, image.metadata);
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        std::string damaged = bytes;
        damaged[at] ^= 0x10;
        EXPECT_TRUE(mentions(error_from([&] { decode_image(damaged, "a.png"); }), "a.png: ")) << at;
        EXPECT_TRUE(mentions(error_from([&] { decode_image(bytes.substr(0, at), "a.png"); }), "a.png: ")) << at;
    }
}

TEST(ImageFile, TooLargeNamesTheLimit) {
    EXPECT_TRUE(
        mentions(error_from([] { decode_bitmap("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 40000\n", "sky"); }),
                 "limit of 32768"));
    const std::string png("\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x7F\0\0\0\x7F\0", 24);
    EXPECT_TRUE(
        mentions(error_from([&] { decode_bitmap(png, "big.png"); }), "big.png: 32512x32512 is beyond the limit"));
}

TEST(Display, ExposesAndToneMaps) {
    EXPECT_TRUE(is_near(apply_display({0.5F, 1.5F, 0}, {1, ToneMap::reinhard}), {0.5, 0.75, 0}, 1e-6));
    EXPECT_TRUE(is_near(apply_display({0.5F, 0.3F, 0.2F}, {0, ToneMap::neutral}), {0.46, 0.26, 0.16}, 1e-6));
    EXPECT_TRUE(is_near(apply_display(Rgb::all(1.04F), {0, ToneMap::neutral}), Vec3d::all(0.88), 1e-6));
    EXPECT_EQ(srgb_code(0.5F), 188);
}

TEST(Compare, MeasuresAndLocatesErrors) {
    const Image reference{2, 2, {{"R", {0, 0, 0, 0}}, {"G", {0, 0, 0, 0}}, {"B", {0, 0, 0, 0}}}};
    Image image = reference;
    image.channels[1].values[2] = 0.6F;
    const Comparison result = compare_images(image, reference);
    EXPECT_FALSE(result.passed);
    EXPECT_NEAR(result.rmse, sqrt(0.03), 1e-7);
    EXPECT_NEAR(result.relative_mse, 3, 1e-6);
    EXPECT_NEAR(result.psnr, 15.2288, 1e-4);
    EXPECT_EQ(std::tuple(result.max_error_x, result.max_error_y, result.max_error_channel), std::tuple(0, 1, "G"));
    EXPECT_TRUE(compare_images(image, reference, {0.18}).passed);
    EXPECT_FALSE(compare_images(image, reference, {0.17}).passed);
    EXPECT_TRUE(compare_images(reference, reference).passed);
}

TEST(Compare, NeverPassesWhatCannotBeCompared) {
    const Image good = random_image(4, 3);
    std::vector<Image> broken(3, good);
    broken[0].channels[0].values[1] = std::nanf("");
    broken[1].channels[2].values[5] = infinity_f;
    broken[2].channels.pop_back();
    broken.push_back(random_image(5, 3));
    for (const Image& image : broken) {
        EXPECT_FALSE(compare_images(image, good, {1e9}).passed);
        EXPECT_FALSE(compare_images(good, image, {1e9}).passed);
    }
    EXPECT_FALSE(compare_images(broken[0], broken[0]).passed);
}

/// Means of 16 skewed batches with rare fireflies, beside a column of no noise and one of black.
Image noisy_image(Random& random, double brightness) {
    Image image{16, 16, {{"R"}, {"variance.R"}}};
    for (int pixel = 0; pixel < 256; ++pixel) {
        double sum = 0, squares = 0;
        for (int batch = 0; batch < 16; ++batch) {
            const double value = pixel % 16 < 2 ? pixel % 16
                                                : brightness * (0.9 - 0.1 * std::log(1 - random.unit())) +
                                                      (random.below(3000) == 0 ? 300 : 0);
            sum += value;
            squares += value * value;
        }
        image.channels[0].values.push_back(static_cast<float>(sum / 16));
        image.channels[1].values.push_back(static_cast<float>((squares - sum * sum / 16) / (16 * 15)));
    }
    return image;
}

TEST(Compare, PassesNoiseAndFirefliesAndCatchesAPlantedBias) {
    Random random(15);
    int caught = 0;
    for (int trial = 0; trial < 200; ++trial) {
        const Image reference = noisy_image(random, 1);
        Image image = noisy_image(random, 1);
        ASSERT_TRUE(compare_images(image, reference).passed) << trial;
        image.channels.pop_back();
        ASSERT_TRUE(compare_images(image, reference).passed) << trial;
        caught += compare_images(noisy_image(random, 1.04), reference).passed ? 0 : 1;
    }
    EXPECT_GE(caught, 190);
    Image speck = noisy_image(random, 1);
    speck.channels[0].values[32] = 0.001F;
    EXPECT_TRUE(mentions(compare_images(speck, noisy_image(random, 1)).summary, "pixels at (0, 2)"));
}

}  // namespace
}  // namespace smear
