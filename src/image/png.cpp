#include "image/png.hpp"

#include <stb_image_write.h>
#include <zlib.h>

#include <new>

#include "image/display_codes.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";
/// A chunk is its length, its type, its data and a checksum of the type and data.
constexpr std::size_t word_bytes = 4, chunk_overhead = 3 * word_bytes, header_chunk_bytes = chunk_overhead + 13;

std::string big_endian(std::size_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

std::string checksum(std::string_view bytes) {
    return big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string make_chunk(const std::string& type, const std::string& data) {
    return big_endian(data.size()) + type + data + checksum(type + data);
}

}  // namespace

bool is_png(std::string_view bytes) { return bytes.starts_with(png_signature); }

std::map<std::string, std::string> read_png_text(std::string_view bytes, const std::string& name) {
    std::map<std::string, std::string> text;
    for (bytes.remove_prefix(png_signature.size()); bytes.size() >= chunk_overhead;) {
        std::size_t size = 0;
        for (const char byte : bytes.substr(0, word_bytes)) size = size << 8 | static_cast<unsigned char>(byte);
        if (size > bytes.size() - chunk_overhead) break;
        const std::string_view chunk = bytes.substr(word_bytes, word_bytes + size), data = chunk.substr(word_bytes);
        if (checksum(chunk) != bytes.substr(word_bytes + chunk.size(), word_bytes)) break;
        if (chunk.starts_with("IEND")) return text;
        if (const std::size_t end = data.find('\0'); chunk.starts_with("tEXt") && end != std::string_view::npos) {
            text[std::string(data.substr(0, end))] = data.substr(end + 1);
        }
        bytes.remove_prefix(chunk_overhead + size);
    }
    throw InputError(name + ": a damaged or cut-off PNG file");
}

std::string encode_png(const Image& image, const Display& display) {
    std::string bytes;
    const auto append = [](void* to, void* data, int size) {
        static_cast<std::string*>(to)->append(static_cast<char*>(data), size);
    };
    if (stbi_write_png_to_func(append, &bytes, image.width, image.height, 4, display_codes(image, display).data(), 0) ==
        0)
        throw std::bad_alloc();
    std::string chunks = make_chunk("sRGB", std::string(1, '\0'));
    for (const auto& [key, text] : image.metadata) chunks += make_chunk("tEXt", (key + '\0').append(text));
    return bytes.insert(png_signature.size() + header_chunk_bytes, chunks);
}

}  // namespace smear
