#include "gltf/buffer_views.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include "gltf/document.hpp"

namespace smear::gltf {
namespace {

void check_within_buffer(const JsonCursor& view, std::size_t offset, std::size_t length, std::size_t buffer_length) {
    if (offset + length <= buffer_length) return;
    view.fail(fmt::format("it ends at byte {}, but its buffer has only {}", offset + length, buffer_length));
}

/// EXT_meshopt_compression. The library asserts what is checked here.
std::string unpack_meshopt(Document& document, const JsonCursor& json, std::string_view packed, std::size_t length) {
    enum class Mode { attributes, triangles, indices };
    enum class Filter { none, octahedral, quaternion, exponential };
    const auto mode = json.at("mode").choice<Mode>(
        {{"ATTRIBUTES", Mode::attributes}, {"TRIANGLES", Mode::triangles}, {"INDICES", Mode::indices}});
    const auto filter = json.choice<Filter>("filter", Filter::none,
                                            {{"NONE", Filter::none},
                                             {"OCTAHEDRAL", Filter::octahedral},
                                             {"QUATERNION", Filter::quaternion},
                                             {"EXPONENTIAL", Filter::exponential}});
    const std::size_t count = size_in(json.at("count")), stride = json.at("byteStride").integer(2, 256);
    const bool suits = mode != Mode::attributes       ? (stride == 2 || stride == 4) && filter == Filter::none
                       : filter == Filter::octahedral ? stride == 4 || stride == 8
                       : filter == Filter::quaternion ? stride == 8
                                                      : stride % 4 == 0;
    if (!suits) json.at("byteStride").fail(fmt::format("{} does not suit this mode and filter", stride));
    if (mode == Mode::triangles && count % 3 != 0) json.at("count").fail_expecting("a multiple of 3");
    const std::size_t size = count * stride;
    if (size > most_unpacked_bytes) json.fail(fmt::format("{} bytes are beyond the limit of 4 GiB", size));
    // meshopt's best case is two bits for sixteen equal bytes, which bounds the unpacked size.
    constexpr std::size_t best_ratio = 64;
    if (size > best_ratio * packed.size())
        json.fail(fmt::format("it claims {} bytes, which is more than its {} can hold", size, packed.size()));
    if (size < length) json.fail(fmt::format("it unpacks to {} bytes, but its view has {}", size, length));
    document.memory.spend(count, stride, json);

    std::string bytes(size, '\0');
    const auto* data = reinterpret_cast<const unsigned char*>(packed.data());
    const int status =
        mode == Mode::attributes  ? meshopt_decodeVertexBuffer(bytes.data(), count, stride, data, packed.size())
        : mode == Mode::triangles ? meshopt_decodeIndexBuffer(bytes.data(), count, stride, data, packed.size())
                                  : meshopt_decodeIndexSequence(bytes.data(), count, stride, data, packed.size());
    if (status != 0) json.fail("the compressed data is damaged or cut off");
    if (filter == Filter::octahedral) meshopt_decodeFilterOct(bytes.data(), count, stride);
    if (filter == Filter::quaternion) meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == Filter::exponential) meshopt_decodeFilterExp(bytes.data(), count, stride);
    bytes.resize(length);
    return bytes;
}

}  // namespace

BufferViews::BufferViews(Document& document)
    : document_(document), buffers_(document.list("buffers").size()), views_(document.list("bufferViews").size()) {
    for (const JsonCursor& json : document.list("buffers")) buffer_lengths_.push_back(size_in(json.at("byteLength")));
    for (std::size_t i = 0; i < views_.size(); ++i) {
        const tinygltf::BufferView& view = document.parsed().bufferViews[i];
        check_within_buffer(document.list("bufferViews")[i], view.byteOffset, view.byteLength,
                            buffer_lengths_[view.buffer]);
    }
}

std::string_view BufferViews::buffer(std::size_t index) {
    std::optional<std::string_view>& bytes = buffers_[index];
    if (bytes) return *bytes;
    const JsonCursor json = document_.list("buffers")[index];
    if (const std::optional<JsonCursor> uri = json.find("uri")) {
        std::string why_not;
        bytes = document_.fetch(*uri, why_not);
        if (!bytes) uri->fail(why_not);
    } else if (index == 0) {
        bytes = document_.binary_chunk();
    }
    if (!bytes) json.fail("it has no uri, and is not the binary chunk of a .glb");
    if (bytes->size() < buffer_lengths_[index]) {
        json.fail(fmt::format("its data is cut off: byteLength is {}, but there are {} bytes", buffer_lengths_[index],
                              bytes->size()));
    }
    return *bytes;
}

std::string_view BufferViews::bytes(std::size_t view) {
    std::optional<std::string_view>& bytes = views_[view];
    if (bytes) return *bytes;
    const tinygltf::BufferView& parsed = document_.parsed().bufferViews[view];
    const auto packed = extension_of(document_.list("bufferViews")[view], "EXT_meshopt_compression");
    if (!packed) return bytes.emplace(buffer(parsed.buffer).substr(parsed.byteOffset, parsed.byteLength));

    const std::size_t source = document_.index(packed->at("buffer"), "buffers");
    const std::size_t offset = packed->has("byteOffset") ? size_in(packed->at("byteOffset")) : 0;
    const std::size_t length = size_in(packed->at("byteLength"));
    check_within_buffer(*packed, offset, length, buffer_lengths_[source]);
    return bytes.emplace(unpacked_.emplace_back(
        unpack_meshopt(document_, *packed, buffer(source).substr(offset, length), parsed.byteLength)));
}

}  // namespace smear::gltf
