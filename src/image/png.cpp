#include "image/png.hpp"

#include <png.h>
#include <stb_image_write.h>
#include <zlib.h>

#include <new>
#include <utility>

#include "image/display_codes.hpp"
#include "image/view_transform.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

constexpr int png_channels = 4;

png_const_bytep png_bytes(const char* text) { return reinterpret_cast<png_const_bytep>(text); }

void ignore_png_warning(png_structp /*png*/, png_const_charp /*message*/) {}

/// Owns libpng's state for one file. An error handler must not return, and ours throws.
struct PngState {
    png_structp png;
    png_infop info = png_create_info_struct(png);

    explicit PngState(png_structp created) : png(created) {
        if (info != nullptr) return;
        png_destroy_write_struct(&png, &info);
        throw std::bad_alloc();
    }
    PngState(const PngState&) = delete;
    PngState& operator=(const PngState&) = delete;
    ~PngState() { png_destroy_write_struct(&png, &info); }
};

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with("\x89PNG\r\n\x1A\n"); }

// The libpng of Debian 13 cannot reach the end of a file without inflating its pixels.
std::map<std::string, std::string> read_png_text(std::string_view bytes, const std::string& name) {
    const auto insist = [&](bool holds) {
        if (!holds) throw InputError(name + ": a damaged or cut-off PNG file");
    };
    const auto take = [&](std::size_t size) {
        insist(size <= bytes.size());
        return std::exchange(bytes, bytes.substr(size)).substr(0, size);
    };
    const auto take_number = [&] {
        const png_const_bytep four = png_bytes(take(4).data());
        return png_get_uint_32(four);
    };
    insist(is_png(take(8)));
    std::map<std::string, std::string> text;
    bool has_pixels = false;
    for (std::string_view type; type != "IEND";) {
        const std::string_view chunk = take(std::size_t{4} + take_number()), data = chunk.substr(4);
        type = chunk.substr(0, 4);
        insist(take_number() == crc32_z(0, png_bytes(chunk.data()), chunk.size()));
        has_pixels |= type == "IDAT";
        if (type != "tEXt") continue;
        if (const std::size_t end = data.find('\0'); end != std::string_view::npos)
            text[std::string(data.substr(0, end))] = data.substr(end + 1);
    }
    insist(has_pixels);
    return text;
}

std::string encode_png(const Image& image, const Display& display) {
    std::string bytes;
    const auto append = [](void* to, void* data, int size) {
        static_cast<std::string*>(to)->append(static_cast<char*>(data), size);
    };
    const std::vector<std::uint8_t> codes = display_codes(image, display);
    if (stbi_write_png_to_func(append, &bytes, image.width, image.height, png_channels, codes.data(), 0) == 0)
        throw std::bad_alloc();
    return bytes;
}

std::string encode_tagged_png(const Image& image, const Display& display, bool has_16_bits) {
    // The size has been checked and the bytes go to memory, so nothing else can fail.
    const auto fail = [](png_structp, png_const_charp) { throw std::bad_alloc(); };
    const PngState state(png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore_png_warning));
    std::string bytes;
    const auto append = [](png_structp png, png_bytep data, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(data), size);
    };
    png_set_write_fn(state.png, &bytes, append, [](png_structp) {});
    png_set_IHDR(state.png, state.info, image.width, image.height, has_16_bits ? 16 : 8, PNG_COLOR_TYPE_RGB_ALPHA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    const DisplaySignal& signal = signal_of(display);
    if (signal.name == "srgb") png_set_sRGB(state.png, state.info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(state.png, state.info);
    // The last two say that it is RGB, over the full range.
    const std::array<png_byte, 4> code_points{signal.primaries_code, signal.transfer_code, 0, 1};
    if (signal.name != "srgb") png_write_chunk(state.png, png_bytes("cICP"), code_points.data(), code_points.size());
    // png_set_text would shorten or respell a user's key that is long or not Latin-1.
    for (const auto& [key, text] : image.metadata) {
        if (key == view_transform_key) continue;
        const std::string data = (key + '\0').append(key == color_space_key ? signal.name : text);
        png_write_chunk(state.png, png_bytes("tEXt"), png_bytes(data.data()), data.size());
    }
    const auto write_rows = [&](const auto& codes) {
        for (int y = 0; y < image.height; ++y)
            png_write_row(state.png,
                          reinterpret_cast<png_const_bytep>(&codes[std::size_t{png_channels} * image.width * y]));
    };
    if (has_16_bits) {
        png_set_swap(state.png);
        write_rows(display_codes<std::uint16_t>(image, display));
    } else {
        write_rows(display_codes(image, display));
    }
    png_write_end(state.png, nullptr);
    return bytes;
}

}  // namespace smear
