#include "image/image_file.hpp"

#include <fmt/core.h>
#include <stb_image.h>

#include <array>
#include <memory>
#include <set>

#include "base/files.hpp"
#include "image/color.hpp"
#include "image/exr.hpp"
#include "image/exr_texture.hpp"
#include "image/png.hpp"
#include "image/tiff.hpp"
#include "image/webp.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

constexpr std::string_view listed_formats = "PNG, JPEG, WebP, TIFF, TGA, BMP, HDR or EXR";

/// A file in memory that notes a read past its end, which stb_image lets pass.
struct ByteSource {
    std::string_view rest;
    /// Where the first read went. stb_image knows nothing of the file by then, so that is where it reads ahead.
    const char* read_ahead = nullptr;
    bool ran_out = false;
};

constexpr stbi_io_callbacks byte_source_callbacks{
    [](void* self, char* to, int size) {
        auto& source = *static_cast<ByteSource*>(self);
        const std::size_t count = source.rest.copy(to, size);
        source.rest.remove_prefix(count);
        if (source.read_ahead == nullptr) source.read_ahead = to;
        // Reading ahead may fall short, but any other request is for bytes that it needs.
        source.ran_out |= count == 0 || (to != source.read_ahead && count < static_cast<std::size_t>(size));
        if (count > 0) return static_cast<int>(count);
        // Past the end stb_image would supply zeros, on which its Radiance decoder loops forever. It stops on ones.
        std::fill_n(to, size, '\1');
        return size;
    },
    [](void* self, int count) {
        auto& source = *static_cast<ByteSource*>(self);
        source.rest.remove_prefix(min<std::size_t>(count, source.rest.size()));
    },
    [](void* self) { return int{static_cast<ByteSource*>(self)->rest.empty()}; }};

/// stb_image refuses a huge PNG without saying how large it is.
void check_png_size(std::string_view bytes, const std::string& name) {
    const auto side = [&](std::size_t at) {
        std::int64_t value = 0;
        for (const char byte : bytes.substr(min(at, bytes.size()), 4))
            value = value << 8 | static_cast<unsigned char>(byte);
        return value;
    };
    constexpr std::size_t width_at = 16, height_at = 20;
    if (bytes.size() >= height_at + 4) check_image_size(side(width_at), side(height_at), name);
}

/// stb_image would read some of these, and not always rightly.
void refuse_other_formats(std::string_view bytes, const std::string& name) {
    struct Signature {
        std::string_view format;
        std::string_view start;
        std::size_t offset = 0;
    };
    static constexpr auto signatures = std::to_array<Signature>({{"PBM", "P1"},
                                                                 {"PGM", "P2"},
                                                                 {"PPM", "P3"},
                                                                 {"PBM", "P4"},
                                                                 {"PGM", "P5"},
                                                                 {"PPM", "P6"},
                                                                 {"PAM", "P7"},
                                                                 {"PFM", "PF"},
                                                                 {"PFM", "Pf"},
                                                                 {"GIF", "GIF8"},
                                                                 {"PSD", "8BPS"},
                                                                 {"PIC", "\x53\x80\xF6\x34"},
                                                                 {"DDS", "DDS "},
                                                                 {"KTX", "\xABKTX"},
                                                                 {"AVIF", "ftypavif", 4},
                                                                 {"HEIC", "ftypheic", 4}});
    for (const auto& [format, start, offset] : signatures) {
        if (!bytes.substr(min(offset, bytes.size())).starts_with(start)) continue;
        throw InputError(fmt::format("{}: {} images are not supported; save it as {}", name, format, listed_formats));
    }
}

std::pair<const stbi_uc*, int> stb_bytes(std::string_view bytes) {
    return {reinterpret_cast<const stbi_uc*>(bytes.data()),
            static_cast<int>(min<std::size_t>(bytes.size(), std::numeric_limits<int>::max()))};
}

/// The size and channels that the header of one of stb_image's formats gives.
Bitmap stb_shape(std::string_view bytes, const std::string& name) {
    refuse_other_formats(bytes, name);
    if (is_png(bytes)) check_png_size(bytes, name);
    const auto [data, size] = stb_bytes(bytes);
    Bitmap shape;
    if (stbi_info_from_memory(data, size, &shape.width, &shape.height, &shape.channels) == 0) {
        if (is_png(bytes)) read_png_text(bytes, name);
        throw InputError(
            fmt::format("{}: not a {} image, or one that is damaged, of a rare kind or beyond the size limit", name,
                        listed_formats));
    }
    // A BMP that starts at its top row has a negative height.
    const std::int64_t height = bytes.starts_with("BM") ? std::abs(std::int64_t{shape.height}) : shape.height;
    check_image_size(shape.width, height, name);
    shape.height = static_cast<int>(height);
    return shape;
}

/// Refuses a header that claims more texels than the file could hold, before stb_image allocates and fills them all.
void check_claim(const Bitmap& shape, std::string_view bytes, const std::string& name) {
    // A JPEG spends at least a bit on 64 texels. No other format beats a 1-bit PNG that deflates 1032 to 1.
    const std::size_t most_texels_per_byte = bytes.starts_with("\xFF\xD8") ? 8 * 64 : 8 * 1032;
    if (std::size_t{1} * shape.width * shape.height <= most_texels_per_byte * bytes.size()) return;
    throw InputError(
        fmt::format("{}: a damaged or cut-off image: it claims {}x{}, which is more than its {} bytes can hold", name,
                    shape.width, shape.height, bytes.size()));
}

/// `bitmap` has the size that the file's header gives.
template <class Code, class Load>
Bitmap decode_with(Load load, Bitmap bitmap, std::string_view bytes, const std::string& name) {
    // stb_image counts bytes in an int.
    if (sizeof(Code) * bitmap.width * bitmap.height * bitmap.channels > std::numeric_limits<int>::max()) {
        throw InputError(fmt::format("{}: {}x{} is too large for this format; save it as EXR, or scale it down", name,
                                     bitmap.width, bitmap.height));
    }
    check_claim(bitmap, bytes, name);
    ByteSource source{bytes};
    const std::unique_ptr<Code, decltype(&stbi_image_free)> texels(
        load(&byte_source_callbacks, &source, &bitmap.width, &bitmap.height, &bitmap.channels, 0), stbi_image_free);
    if (!texels && std::string_view(stbi_failure_reason()) == "outofmem") throw std::bad_alloc();
    if (!texels || source.ran_out) throw InputError(name + ": a damaged or cut-off image");
    bitmap.texels =
        std::vector<Code>(texels.get(), texels.get() + std::size_t{1} * bitmap.width * bitmap.height * bitmap.channels);
    return bitmap;
}

Bitmap decode_any_format(std::string_view bytes, const std::string& name, std::vector<std::string>* warnings) {
    if (is_exr(bytes)) {
        std::vector<std::string> unheard;
        return decode_exr_texture(bytes, name, warnings != nullptr ? *warnings : unheard);
    }
    if (is_webp(bytes)) return decode_webp(bytes, name);
    if (is_tiff(bytes)) return decode_tiff(bytes, name);
    const Bitmap shape = stb_shape(bytes, name);
    if (is_png(bytes)) read_png_text(bytes, name);
    const auto [data, size] = stb_bytes(bytes);
    if (stbi_is_hdr_from_memory(data, size) != 0)
        return decode_with<float>(stbi_loadf_from_callbacks, shape, bytes, name);
    if (stbi_is_16_bit_from_memory(data, size) != 0)
        return decode_with<std::uint16_t>(stbi_load_16_from_callbacks, shape, bytes, name);
    return decode_with<std::uint8_t>(stbi_load_from_callbacks, shape, bytes, name);
}

Bitmap with_solidity(Bitmap bitmap) {
    const auto is_solid = [step =
                               static_cast<std::size_t>(bitmap.channels)]<class Code>(const std::vector<Code>& codes) {
        const float full = std::is_integral_v<Code> ? static_cast<float>(std::numeric_limits<Code>::max()) : 1;
        std::size_t alpha = step - 1;
        while (alpha < codes.size() && static_cast<float>(codes[alpha]) == full) alpha += step;
        return alpha >= codes.size();
    };
    bitmap.is_solid = bitmap.channels % 2 != 0 || std::visit(is_solid, bitmap.texels);
    return bitmap;
}

void check_image(const Image& image, const std::string& name) {
    check_image_size(image.width, image.height, name);
    std::set<std::string> names;
    for (const Channel& channel : image.channels) {
        if (channel.values.size() == image.pixel_count() && !channel.name.empty() && names.insert(channel.name).second)
            continue;
        throw InputError(fmt::format(R"({}: channel "{}" needs a name of its own and one value for each pixel)", name,
                                     channel.name));
    }
    if (names.empty()) throw InputError(name + ": the image has no channels");
}

}  // namespace

void check_image_size(std::int64_t width, std::int64_t height, std::string_view what) {
    if (width < 1 || height < 1) throw InputError(fmt::format("{}: {}x{} holds no pixels", what, width, height));
    if (width > max_image_side || height > max_image_side || width * height > max_image_pixels) {
        throw InputError(fmt::format("{}: {}x{} is beyond the limit of {} a side and 2^28 pixels", what, width, height,
                                     max_image_side));
    }
}

Bitmap bitmap_shape(std::string_view bytes, const std::string& name) {
    if (is_exr(bytes)) return exr_texture_shape(bytes, name);
    if (is_webp(bytes)) return webp_shape(bytes, name);
    if (is_tiff(bytes)) return tiff_shape(bytes, name);
    Bitmap shape = stb_shape(bytes, name);
    check_claim(shape, bytes, name);
    if (!is_png(bytes)) return shape;
    const std::size_t pixels_at = bytes.find("IDAT");
    if (pixels_at == std::string_view::npos) throw InputError(name + ": a damaged or cut-off image");
    // stb_image gives an alpha for a transparent colour, but only once it decodes.
    if (bytes.substr(0, pixels_at).find("tRNS") != std::string_view::npos) shape.channels += shape.channels % 2;
    return shape;
}

Bitmap decode_bitmap(std::string_view bytes, const std::string& name, std::vector<std::string>* warnings) {
    return with_solidity(decode_any_format(bytes, name, warnings));
}

Bitmap decode_texture(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings) {
    if (!is_exr(bytes)) return decode_bitmap(bytes, name, &warnings);
    return with_solidity(decode_exr_texture(bytes, name, warnings, true));
}

Image decode_image(std::string_view bytes, const std::string& name) {
    if (is_exr(bytes)) return decode_exr(bytes, name);
    const Bitmap bitmap = decode_bitmap(bytes, name);
    Image image{bitmap.width, bitmap.height, {{"R"}, {"G"}, {"B"}, {"A"}}};
    if (is_png(bytes)) image.metadata = read_png_text(bytes, name);
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const Texel texel = texel_of(bitmap, x, y, true);
            for (int c = 0; c < 3; ++c) image.channels[c].values.push_back(texel.color[c] * texel.alpha);
            image.channels[3].values.push_back(texel.alpha);
        }
    }
    return image;
}

Image read_image(const std::filesystem::path& file) { return decode_image(read_file(file), file.string()); }

void write_image(const std::filesystem::path& file, const Image& image, const WriteOptions& options) {
    check_image(image, file.string());
    if (extension_of(file) == ".exr") return write_file(file, encode_exr(image, options.half));
    if (extension_of(file) != ".png") throw InputError(file.string() + ": an image's name must end in .png or .exr");
    if (image.find("R") == nullptr || image.find("G") == nullptr || image.find("B") == nullptr) {
        throw InputError(file.string() + ": a PNG needs the channels R, G and B");
    }
    if (options.bit_depth != 8 && options.bit_depth != 16) throw InputError(file.string() + ": a PNG has 8 or 16 bits");
    write_file(file, encode_tagged_png(image, options.display, options.bit_depth == 16));
}

}  // namespace smear
