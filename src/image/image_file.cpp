#include "image/image_file.hpp"

#include <fmt/core.h>
#include <stb_image.h>

#include <memory>
#include <set>

#include "base/files.hpp"
#include "image/color.hpp"
#include "image/exr.hpp"
#include "image/png.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// A file in memory that notes a read past its end, which stb_image lets pass.
struct ByteSource {
    std::string_view rest;
    bool ran_out = false;
};

constexpr stbi_io_callbacks byte_source_callbacks{
    [](void* self, char* to, int size) {
        auto& source = *static_cast<ByteSource*>(self);
        const std::size_t count = source.rest.copy(to, size);
        source.rest.remove_prefix(count);
        // It reads ahead 128 bytes at a time, and any other request is for bytes that it needs.
        source.ran_out |= count == 0 || (size != 128 && count < static_cast<std::size_t>(size));
        if (count > 0) return static_cast<int>(count);
        // Its Radiance decoder never finishes on the zeros that it would make up, and does on ones.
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

template <class Code, class Load>
Bitmap decode_with(Load load, std::string_view bytes, const std::string& name) {
    Bitmap bitmap;
    ByteSource source{bytes};
    const std::unique_ptr<Code, decltype(&stbi_image_free)> texels(
        load(&byte_source_callbacks, &source, &bitmap.width, &bitmap.height, &bitmap.channels, 0), stbi_image_free);
    if (!texels && std::string_view(stbi_failure_reason()) == "outofmem") throw std::bad_alloc();
    if (!texels || source.ran_out) throw InputError(name + ": a damaged or cut-off image");
    bitmap.texels =
        std::vector<Code>(texels.get(), texels.get() + std::size_t{1} * bitmap.width * bitmap.height * bitmap.channels);
    return bitmap;
}

Bitmap bitmap_from_exr(const Image& image, const std::string& name) {
    std::vector<const Channel*> channels{image.find("R"), image.find("G"), image.find("B")};
    if (std::ranges::count(channels, nullptr) > 0)
        channels = {image.channels.size() == 1 ? image.channels.data() : image.find("Y")};
    if (channels[0] == nullptr) throw InputError(name + ": a texture needs the channels R, G and B, or Y");
    const Channel* alpha = image.channels.size() > 1 ? image.find("A") : nullptr;
    const auto usable = [](float value) { return value > 0 ? min(value, 1e15F) : 0; };
    std::vector<float> texels;
    texels.reserve(image.pixel_count() * (channels.size() + (alpha != nullptr ? 1 : 0)));
    for (std::size_t i = 0; i < image.pixel_count(); ++i) {
        const float cover = alpha != nullptr ? usable(alpha->values[i]) : 1;
        for (const Channel* channel : channels) texels.push_back(usable(channel->values[i] / (cover > 0 ? cover : 1)));
        if (alpha != nullptr) texels.push_back(cover);
    }
    return {image.width, image.height, static_cast<int>(texels.size() / image.pixel_count()), std::move(texels)};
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

Bitmap decode_bitmap(std::string_view bytes, const std::string& name) {
    if (is_exr(bytes)) return bitmap_from_exr(decode_exr(bytes, name), name);
    if (is_png(bytes)) {
        check_png_size(bytes, name);
        read_png_text(bytes, name);
    }
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const auto size = static_cast<int>(min<std::size_t>(bytes.size(), std::numeric_limits<int>::max()));
    int width = 0, height = 0, channels = 0;
    if (stbi_info_from_memory(data, size, &width, &height, &channels) == 0) {
        throw InputError(name + ": not a PNG, JPEG, HDR or EXR image, or one that is damaged or beyond the size limit");
    }
    check_image_size(width, height, name);
    if (stbi_is_hdr_from_memory(data, size) != 0) return decode_with<float>(stbi_loadf_from_callbacks, bytes, name);
    if (stbi_is_16_bit_from_memory(data, size) != 0)
        return decode_with<std::uint16_t>(stbi_load_16_from_callbacks, bytes, name);
    return decode_with<std::uint8_t>(stbi_load_from_callbacks, bytes, name);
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
    write_file(file, encode_png(image, options.display));
}

}  // namespace smear
