#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfMultiPartOutputFile.h>
#include <ImfOutputPart.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>
#include <ImfStdIO.h>
#include <stb_image_write.h>
#include <webp/encode.h>

#include "image/exr.hpp"
#include "image/image_file.hpp"
#include "support/messages.hpp"
#include "support/near.hpp"
#include "support/temp_folder.hpp"

namespace smear {
namespace {

struct ExrPart {
    std::string name;
    std::map<std::string, float> texel;
};

std::string one_texel_exr(const std::vector<ExrPart>& parts, const Imf::Chromaticities& space = {}) {
    std::vector<Imf::Header> headers;
    for (const ExrPart& part : parts) {
        Imf::Header& header = headers.emplace_back(1, 1);
        header.setName(part.name);
        header.setType(Imf::SCANLINEIMAGE);
        Imf::addChromaticities(header, space);
        for (const auto& channel : part.texel) header.channels().insert(channel.first, Imf::Channel(Imf::FLOAT));
    }
    Imf::StdOSStream stream;
    {
        Imf::MultiPartOutputFile file(stream, headers.data(), static_cast<int>(headers.size()));
        for (int i = 0; i < file.parts(); ++i) {
            Imf::FrameBuffer buffer;
            for (const auto& [name, value] : parts[i].texel)
                buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &value, headers[i].dataWindow()));
            Imf::OutputPart part(file, i);
            part.setFrameBuffer(buffer);
            part.writePixels(1);
        }
    }
    return stream.str();
}

ExrPart rgb_part(const std::string& name, const Rgb& color, const std::string& layer = "") {
    return {name, {{layer + "R", color.x}, {layer + "G", color.y}, {layer + "B", color.z}}};
}

class TextureFile : public testing::Test {
protected:
    Bitmap decode(std::string_view bytes) { return decode_bitmap(bytes, "t", &warnings); }
    std::vector<float> floats(const Image& image) { return std::get<2>(decode(encode_exr(image, false)).texels); }
    Rgb color(std::string_view bytes, int x = 0, int y = 0) { return texel_of(decode(bytes), x, y, false).color; }

    std::vector<std::string> warnings;
};

TEST_F(TextureFile, IsTheDisplayWindow) {
    Image image{2, 2, {{"Y", {1, 2, 3, 4}}}};
    image.placement = {1, 0, 3, 3};
    EXPECT_EQ(floats(image), (std::vector<float>{0, 1, 2, 0, 3, 4, 0, 0, 0}));
    image.placement = {-1, -1, 2, 1};
    EXPECT_EQ(floats(image), (std::vector<float>{4, 0}));
    image.placement = {5, 5, 1, 1};
    EXPECT_EQ(floats(image), std::vector<float>{0});
}

TEST_F(TextureFile, KeepsHalfFloatsAndReadsThemAsFloatsWouldBe) {
    const Image image{
        3, 1, {{"R", {0.25F, -1, 3e-6F}}, {"G", {1, 2, 60000}}, {"B", {0, 0.5F, 7}}, {"A", {0.5F, 0, 1}}}};
    const std::string bytes = encode_exr(image, true);
    const Bitmap halves = decode_texture(bytes, "t", warnings), whole = decode(bytes);
    ASSERT_TRUE(std::holds_alternative<std::vector<Half>>(halves.texels));
    EXPECT_EQ(bitmap_shape(bytes, "t").channels, 4);
    for (int x = 0; x < image.width; ++x) {
        EXPECT_EQ(texel_of(halves, x, 0, false).color, texel_of(whole, x, 0, false).color);
        EXPECT_EQ(texel_of(halves, x, 0, false).alpha, texel_of(whole, x, 0, false).alpha);
    }
}

TEST_F(TextureFile, IsConvertedFromItsChromaticities) {
    const Imf::Chromaticities aces_cg({0.713F, 0.293F}, {0.165F, 0.83F}, {0.128F, 0.044F}, {0.32168F, 0.33767F}),
        xyz({1, 0}, {0, 1}, {0, 0}, {1 / 3.0F, 1 / 3.0F});
    // Rec.709's red and white in ACEScg, and D65 in XYZ, as published.
    const std::string red = one_texel_exr({rgb_part("", {0.6131F, 0.0702F, 0.0206F})}, aces_cg);
    EXPECT_TRUE(is_near(color(red), {1, 0, 0}, 1e-3));
    EXPECT_TRUE(is_near(color(one_texel_exr({rgb_part("", {1, 1, 1})}, aces_cg)), {1, 1, 1}, 1e-4));
    EXPECT_TRUE(is_near(color(one_texel_exr({rgb_part("", {0.9505F, 1, 1.089F})}, xyz)), {1, 1, 1}, 1e-3));
    EXPECT_TRUE(is_near(color(one_texel_exr({rgb_part("", {1, 2, 3})})), {1, 2, 3}, 0));
    EXPECT_EQ(decode_image(red, "t").channels[0].values[0], 0.6131F);
    EXPECT_TRUE(mentions(error_from([&] {
                             decode(one_texel_exr({rgb_part("", {})}, {{0, 0}, {0, 0}, {0, 0}, {0, 0}}));
                         }),
                         "t: its chromaticities"));
}

TEST_F(TextureFile, IsTheColourPartOrLayer) {
    const ExrPart depth{"depth", {{"Z", 9}}}, normals = rgb_part("normal", {0, 0, 1});
    for (const ExrPart& picture : {rgb_part("rgba", {1, 2, 3}), rgb_part("p", {1, 2, 3}, "View.Combined.")})
        EXPECT_TRUE(is_near(color(one_texel_exr({depth, normals, picture})), {1, 2, 3}));
    EXPECT_TRUE(is_near(color(one_texel_exr({depth})), {9, 9, 9}));
    EXPECT_TRUE(warnings.empty());
    EXPECT_TRUE(is_near(color(one_texel_exr({depth, rgb_part("left", {1, 2, 3}), rgb_part("right", {})})), {1, 2, 3}));
    EXPECT_TRUE(mentions(warnings.at(0), R"(only "left" is used)"));
}

TEST_F(TextureFile, MayBeLuminanceAndChroma) {
    constexpr int side = 80;
    std::vector<Imf::Rgba> pixels(side * side);
    for (int i = 0; i < side * side; ++i)
        pixels[i] = i / side < side / 2 ? Imf::Rgba(0.8F, 0.4F, 0.1F) : Imf::Rgba(0.1F, 0.2F, 0.9F);
    Imf::StdOSStream stream;
    {
        Imf::RgbaOutputFile file(stream, Imf::Header(side, side), Imf::WRITE_YC);
        file.setFrameBuffer(pixels.data(), 1, side);
        file.writePixels(side);
    }
    EXPECT_TRUE(is_near(color(stream.str(), 3, 5), {0.8, 0.4, 0.1}, 0.02));
    EXPECT_TRUE(is_near(color(stream.str(), side - 1, side - 1), {0.1, 0.2, 0.9}, 0.02));
    EXPECT_TRUE(
        is_near(color(one_texel_exr({{"", {{"Y", 0.2126F}, {"RY", 1 / 0.2126F - 1}, {"BY", -1}}}})), {1, 0, 0}, 1e-3));
}

TEST_F(TextureFile, GetsUsableValuesAndAWarningForInfinityAndNaN) {
    const Image image{5, 1, {{"Y", {infinity_f, std::nanf(""), -infinity_f, 7, 2}}}};
    EXPECT_EQ(floats(image), (std::vector<float>{7, 0, 0, 7, 2}));
    ASSERT_EQ(warnings.size(), 1U);
    EXPECT_TRUE(mentions(warnings[0], "t: has infinite or NaN values in 3 texels"));
    EXPECT_EQ(decode_image(encode_exr(image, false), "t").channels[0].values[0], infinity_f);
}

TEST_F(TextureFile, SaysWhyItIsRefused) {
    using namespace std::string_literals;
    for (const auto& refusal :
         {std::pair{"P6 1 1 65535\n\1\2\3\4\5\6"s, "t: PPM images are not supported"},
          {"P5 1 1 255\n\1"s, "PGM"},
          {"GIF89a\1\0\1\0\0\0\0"s, "GIF"},
          {"MM\0*"s, "TIFF"},
          {"RIFF1234WEBP"s, "a damaged or cut-off WebP image"},
          {"RIFF\xC2\0\0\0WEBPVP8X\n\0\0\0\0\0\0\0\0\0\0\0\0\4"s, "1x262145 is beyond the limit"},
          {"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 10000 +X 20000\n"s, "20000x10000 is too large for this format"}})
        EXPECT_TRUE(mentions(error_from([&] { decode(refusal.first); }), refusal.second));
}

TEST_F(TextureFile, MayBeWebp) {
    const std::vector<std::uint8_t> red_over_blue{255, 0, 0, 0, 0, 255};
    std::uint8_t* encoded = nullptr;
    const std::size_t size = WebPEncodeLosslessRGB(red_over_blue.data(), 1, 2, 3, &encoded);
    const std::string bytes(reinterpret_cast<const char*>(encoded), size);
    WebPFree(encoded);
    EXPECT_EQ(std::get<0>(decode(bytes).texels), red_over_blue);
    const Bitmap shape = bitmap_shape(bytes, "t");
    EXPECT_EQ(std::size_t{1} * shape.width * shape.height * shape.channels, red_over_blue.size());
    EXPECT_THROW(decode(bytes.substr(0, size - 6)), InputError);
}

TEST_F(TextureFile, MayBeTgaOrBmpFromEitherEnd) {
    const TempFolder folder;
    const std::vector<std::uint8_t> red_over_blue{255, 0, 0, 0, 0, 255};
    stbi_write_tga((folder / "a.tga").c_str(), 1, 2, 3, red_over_blue.data());
    stbi_write_bmp((folder / "a.bmp").c_str(), 1, 2, 3, red_over_blue.data());
    for (const std::string& name : folder.list()) {
        const std::string bytes = folder.read(name);
        EXPECT_EQ(std::get<0>(decode(bytes).texels), red_over_blue);
        EXPECT_THROW(decode(bytes.substr(0, bytes.size() - 3)), InputError) << name;
    }
    constexpr std::size_t height_at = 22;
    EXPECT_TRUE(is_near(color(folder.read("a.bmp").replace(height_at, 4, "\xFE\xFF\xFF\xFF")), {0, 0, 1}));
}

}  // namespace
}  // namespace smear
