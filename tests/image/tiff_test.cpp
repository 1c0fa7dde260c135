#include <tiffio.h>

#include "image/image_file.hpp"
#include "support/messages.hpp"
#include "support/temp_folder.hpp"

namespace smear {
namespace {

constexpr std::uint32_t tiff_width = 21, tiff_height = 18, tiff_tile = 16;

double tiff_sample(std::uint32_t x, std::uint32_t y, int channel) { return (x * 3 + y * 5 + channel * 7) % 16 / 15.0; }

template <class Code>
std::string tiff_file(std::uint16_t channels, bool is_tiled, bool is_planar, std::uint16_t photometric) {
    const TempFolder folder;
    TIFF* file = TIFFOpen((folder / "t.tif").c_str(), is_planar ? "wb" : "wl");
    const std::uint32_t across = is_tiled ? tiff_tile : tiff_width;
    for (const auto& [tag, value] : std::map<std::uint32_t, std::uint32_t>{
             {TIFFTAG_IMAGEWIDTH, tiff_width},
             {TIFFTAG_IMAGELENGTH, tiff_height},
             {TIFFTAG_SAMPLESPERPIXEL, channels},
             {TIFFTAG_BITSPERSAMPLE, 8 * sizeof(Code)},
             {TIFFTAG_PHOTOMETRIC, photometric},
             {TIFFTAG_COMPRESSION, COMPRESSION_LZW},
             {TIFFTAG_SAMPLEFORMAT, std::is_integral_v<Code> ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_IEEEFP},
             {TIFFTAG_PLANARCONFIG, is_planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
             {is_tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, tiff_tile}})
        TIFFSetField(file, tag, value);
    if (is_tiled) TIFFSetField(file, TIFFTAG_TILEWIDTH, tiff_tile);
    const double full = std::is_integral_v<Code> ? std::numeric_limits<Code>::max() : 1;
    std::uint32_t number = 0;
    for (int plane = 0; plane < (is_planar ? channels : 1); ++plane) {
        for (std::uint32_t top = 0; top < tiff_height; top += tiff_tile) {
            for (std::uint32_t left = 0; left < tiff_width; left += across) {
                std::vector<Code> codes;
                for (std::uint32_t i = 0; i < across * (is_tiled ? tiff_tile : min(tiff_tile, tiff_height - top));
                     ++i) {
                    for (int c = plane; c < (is_planar ? plane + 1 : channels); ++c)
                        codes.push_back(static_cast<Code>(tiff_sample(left + i % across, top + i / across, c) * full +
                                                          (full > 1 ? 0.25 : 0)));
                }
                (is_tiled ? TIFFWriteEncodedTile : TIFFWriteEncodedStrip)(
                    file, number++, codes.data(), static_cast<tmsize_t>(codes.size() * sizeof(Code)));
            }
        }
    }
    TIFFClose(file);
    return folder.read("t.tif");
}

template <class Code>
void expect_tiffs_of() {
    for (int form = 0; form < 8; ++form) {
        const std::uint16_t channels = form < 4 ? 4 : 1;
        const Bitmap bitmap = decode_bitmap(tiff_file<Code>(channels, form % 2 != 0, form / 2 % 2 != 0,
                                                            form < 4 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK),
                                            "t");
        ASSERT_TRUE(std::holds_alternative<std::vector<Code>>(bitmap.texels));
        for (std::uint32_t i = 0; i < tiff_width * tiff_height; ++i) {
            const std::uint32_t x = i % tiff_width, y = i / tiff_width;
            const Texel texel = texel_of(bitmap, static_cast<int>(x), static_cast<int>(y), false);
            ASSERT_NEAR(texel.color.z, tiff_sample(x, y, form < 4 ? 2 : 0), 1e-6) << form;
            ASSERT_NEAR(texel.alpha, form < 4 ? tiff_sample(x, y, 3) : 1, 1e-6) << form;
        }
    }
}

TEST(Tiff, KeepsItsBitDepthInStripsTilesAndPlanes) {
    expect_tiffs_of<std::uint8_t>();
    expect_tiffs_of<std::uint16_t>();
    expect_tiffs_of<float>();
}

TEST(Tiff, IsConvertedFromOtherColourModels) {
    const Bitmap bitmap = decode_bitmap(tiff_file<std::uint8_t>(1, false, false, PHOTOMETRIC_MINISWHITE), "t");
    EXPECT_NEAR(texel_of(bitmap, 1, 0, false).color.y, 1 - tiff_sample(1, 0, 0), 1e-6);
}

TEST(Tiff, IsRefusedWhenCutOffOrOfARareKind) {
    const std::string whole = tiff_file<std::uint8_t>(3, false, false, PHOTOMETRIC_RGB);
    EXPECT_TRUE(mentions(error_from([&] { decode_bitmap(whole.substr(0, whole.size() / 2), "t"); }),
                         "t: a damaged or cut-off TIFF"));
    EXPECT_TRUE(
        mentions(error_from([] { decode_bitmap(tiff_file<double>(1, false, false, PHOTOMETRIC_MINISBLACK), "t"); }),
                 "t: this kind of TIFF"));
}

}  // namespace
}  // namespace smear
