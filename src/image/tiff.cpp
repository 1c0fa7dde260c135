#include "image/tiff.hpp"

#include <fmt/core.h>
#include <tiffio.h>

#include <cstring>
#include <memory>

#include "image/image_file.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

class TiffReader {
public:
    TiffReader(std::string_view bytes, const std::string& name) : bytes_(bytes), name_(name) {
        TIFFSetErrorHandler(nullptr);
        TIFFSetWarningHandler(nullptr);
        const auto refuse_writing = [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; };
        const auto size = [](thandle_t self) -> toff_t { return static_cast<TiffReader*>(self)->bytes_.size(); };
        file_.reset(TIFFClientOpen(
            "", "rm", this, read, refuse_writing, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr));
        if (!file_) fail_damaged();
        const auto width = field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), height = field<std::uint32_t>(TIFFTAG_IMAGELENGTH);
        check_image_size(width, height, name);
        const auto photometric = field<std::uint16_t>(TIFFTAG_PHOTOMETRIC),
                   format = field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
        samples_ = field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
        bits_ = field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
        const int colors = photometric == PHOTOMETRIC_RGB ? 3 : 1;
        is_plain_ =
            (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_MINISBLACK) && samples_ >= colors &&
            field<std::uint16_t>(TIFFTAG_ORIENTATION) == ORIENTATION_TOPLEFT &&
            (format == SAMPLEFORMAT_IEEEFP ? bits_ == 32 : format == SAMPLEFORMAT_UINT && (bits_ == 8 || bits_ == 16));
        shape = {static_cast<int>(width), static_cast<int>(height), is_plain_ ? min(samples_, colors + 1) : 4};
        // No compression in common use does better than this.
        constexpr std::size_t most_texels_per_byte = 1 << 15;
        if (std::size_t{width} * height > most_texels_per_byte * bytes.size()) fail_damaged();
    }

    Bitmap decode() {
        if (!is_plain_) return with_texels(converted_texels(), true);
        std::uint16_t count = 0, *kinds = nullptr;
        TIFFGetFieldDefaulted(file_.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
        const bool is_premultiplied = shape.channels % 2 == 0 && count > 0 && kinds[0] == EXTRASAMPLE_ASSOCALPHA;
        if (bits_ == 8) return with_texels(plain_texels<std::uint8_t>(), is_premultiplied);
        if (bits_ == 16) return with_texels(plain_texels<std::uint16_t>(), is_premultiplied);
        std::vector<float> texels = plain_texels<float>();
        for (float& value : texels) value = value > 0 ? min(value, 1e30F) : 0;
        return with_texels(std::move(texels), is_premultiplied);
    }

    Bitmap shape;

private:
    static tmsize_t read(thandle_t handle, void* to, tmsize_t size) {
        auto& self = *static_cast<TiffReader*>(handle);
        const std::size_t count = self.bytes_.copy(static_cast<char*>(to), size, min(self.at_, self.bytes_.size()));
        self.at_ += count;
        return static_cast<tmsize_t>(count);
    }

    static toff_t seek(thandle_t handle, toff_t offset, int from) {
        auto& self = *static_cast<TiffReader*>(handle);
        return self.at_ = offset + (from == SEEK_SET ? 0 : from == SEEK_CUR ? self.at_ : self.bytes_.size());
    }

    template <class Number>
    [[nodiscard]] Number field(std::uint32_t tag) const {
        Number value = 0;
        TIFFGetFieldDefaulted(file_.get(), tag, &value);
        return value;
    }

    [[noreturn]] void fail_damaged() const { throw InputError(name_ + ": a damaged or cut-off TIFF image"); }

    /// A strip is read as a tile that is as wide as the image.
    template <class Code>
    [[nodiscard]] std::vector<Code> plain_texels() const {
        TIFF* file = file_.get();
        const bool is_tiled = TIFFIsTiled(file) != 0,
                   is_planar = field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
        const std::size_t width = shape.width, height = shape.height, channels = shape.channels,
                          step = is_planar ? 1 : samples_;
        const std::size_t across = is_tiled ? field<std::uint32_t>(TIFFTAG_TILEWIDTH) : width,
                          down = is_tiled ? field<std::uint32_t>(TIFFTAG_TILELENGTH)
                                          : min<std::size_t>(field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), height);
        if (across == 0 || down == 0 || max(across, down) > max_image_side ||
            across * down * step > 8 * width * height + (1 << 24))
            fail_damaged();
        std::vector<Code> texels(width * height * channels), tile(across * down * step);
        const auto size = static_cast<tmsize_t>(tile.size() * sizeof(Code));
        const auto planes = static_cast<std::uint16_t>(is_planar ? channels : 1);
        for (std::uint16_t plane = 0; plane < planes; ++plane) {
            for (std::uint32_t top = 0; top < height; top += down) {
                for (std::uint32_t left = 0; left < width; left += across) {
                    if ((is_tiled
                             ? TIFFReadEncodedTile(file, TIFFComputeTile(file, left, top, 0, plane), tile.data(), size)
                             : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, top, plane), tile.data(), size)) < 0)
                        fail_damaged();
                    for (std::size_t y = top; y < min(top + down, height); ++y) {
                        for (std::size_t x = left; x < min(left + across, width); ++x)
                            std::copy_n(&tile[((y - top) * across + x - left) * step], min(step, channels),
                                        &texels[(y * width + x) * channels + plane]);
                    }
                }
            }
        }
        return texels;
    }

    /// libtiff turns palettes, CMYK, YCbCr and few bits into premultiplied RGBA.
    [[nodiscard]] std::vector<std::uint8_t> converted_texels() const {
        if (std::array<char, 1024> cause{}; TIFFRGBAImageOK(file_.get(), cause.data()) == 0) {
            throw InputError(
                fmt::format("{}: this kind of TIFF image is not supported; save it as RGB or grey, with 8 or "
                            "16 bits or 32-bit floats",
                            name_));
        }
        std::vector<std::uint32_t> words(std::size_t{1} * shape.width * shape.height);
        if (TIFFReadRGBAImageOriented(file_.get(), shape.width, shape.height, words.data(), ORIENTATION_TOPLEFT, 1) ==
            0)
            fail_damaged();
        std::vector<std::uint8_t> texels(4 * words.size());
        std::memcpy(texels.data(), words.data(), texels.size());
        return texels;
    }

    template <class Code>
    [[nodiscard]] Bitmap with_texels(std::vector<Code> texels, bool is_premultiplied) const {
        constexpr bool is_whole = std::is_integral_v<Code>;
        const double full = is_whole ? std::numeric_limits<Code>::max() : 1;
        const std::size_t channels = shape.channels;
        for (std::size_t i = 0; is_premultiplied && i < texels.size(); ++i) {
            const double alpha = texels[i - i % channels + channels - 1];
            if (i % channels == channels - 1 || alpha == 0) continue;
            const double straight = texels[i] * full / alpha;
            texels[i] = static_cast<Code>(is_whole ? min(std::round(straight), full) : min(straight, 1e30));
        }
        return {shape.width, shape.height, shape.channels, std::move(texels)};
    }

    std::string_view bytes_;
    std::size_t at_ = 0;
    const std::string& name_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> file_{nullptr, TIFFClose};
    int samples_ = 0;
    int bits_ = 0;
    /// Its samples can be copied as they are.
    bool is_plain_ = false;
};

}  // namespace

bool is_tiff(std::string_view bytes) {
    using namespace std::string_view_literals;
    return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, bytes.substr(0, 4)) > 0;
}

Bitmap tiff_shape(std::string_view bytes, const std::string& name) { return TiffReader(bytes, name).shape; }

Bitmap decode_tiff(std::string_view bytes, const std::string& name) { return TiffReader(bytes, name).decode(); }

}  // namespace smear
