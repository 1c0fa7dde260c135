#include "gltf/container.hpp"

#include <fmt/core.h>

#include <cstdint>

#include "smear/error.hpp"

namespace smear::gltf {
namespace {

constexpr std::size_t glb_header_bytes = 12, chunk_header_bytes = 8;
constexpr std::string_view json_chunk = "JSON", binary_chunk{"BIN\0", 4};

std::uint32_t word_at(std::string_view bytes, std::size_t at) {
    std::uint32_t word = 0;
    bytes.copy(reinterpret_cast<char*>(&word), sizeof word, at);
    return word;
}

}  // namespace

bool is_glb(std::string_view bytes) { return bytes.starts_with("glTF"); }

Container open_container(std::string_view bytes, const std::string& name) {
    if (!is_glb(bytes)) return {bytes};
    const auto fail = [&](std::size_t at, const std::string& cause) {
        throw InputError(fmt::format("{}: byte {}: {}", name, at, cause));
    };
    if (bytes.size() < glb_header_bytes) fail(bytes.size(), "the file is cut off within its header");
    if (const std::uint32_t version = word_at(bytes, 4); version != 2)
        fail(4, fmt::format("glTF version {} is not supported; export it as glTF 2.0", version));
    const std::size_t length = word_at(bytes, 8);
    if (length > bytes.size())
        fail(bytes.size(), fmt::format("the file is cut off: its header says that it has {} bytes", length));
    if (length < glb_header_bytes + chunk_header_bytes) fail(8, "the header leaves no room for the JSON chunk");

    Container container;
    for (std::size_t at = glb_header_bytes; at + chunk_header_bytes <= length;) {
        const std::size_t size = word_at(bytes, at), start = at + chunk_header_bytes;
        if (size > length - start)
            fail(at, fmt::format("a chunk claims {} bytes, but only {} follow", size, length - start));
        const std::string_view type = bytes.substr(at + 4, 4);
        if (at == glb_header_bytes) {
            if (type != json_chunk) fail(at, "the first chunk is not JSON");
            container.json = bytes.substr(start, size);
        } else if (type == binary_chunk && !container.binary) {
            container.binary = bytes.substr(start, size);
        }
        at = start + size;
    }
    return container;
}

}  // namespace smear::gltf
