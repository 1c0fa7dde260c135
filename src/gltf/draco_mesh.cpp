#include "gltf/draco_mesh.hpp"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>
#include <fmt/core.h>

#include "gltf/document.hpp"

namespace smear::gltf {
namespace {

constexpr std::string_view damaged_draco = "the Draco data is damaged or cut off";

/// Draco makes room for as many faces and points as its header claims, before it reads any.
void check_draco_claim(Document& document, std::string_view bytes, const JsonCursor& json) {
    // Primitives can share their data.
    document.memory.spend(bytes.size(), 1, json);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    draco::DracoHeader header{};
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok()) json.fail(damaged_draco);
    if (header.version_major != 2 || header.version_minor != 2 || header.encoder_type != draco::TRIANGULAR_MESH)
        json.fail("the data is not a mesh in Draco's format 2.2");
    draco::GeometryMetadata metadata;
    if ((header.flags & METADATA_FLAG_MASK) != 0 &&
        !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata))
        json.fail(damaged_draco);
    std::uint8_t traversal = 0;
    std::array<std::uint32_t, 2> counts{};
    if ((header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING && !buffer.Decode(&traversal)) ||
        !draco::DecodeVarint(&counts[0], &buffer) || !draco::DecodeVarint(&counts[1], &buffer))
        json.fail(damaged_draco);
    // An estimate of the bytes that Draco's decoder needs for each face or point.
    constexpr std::size_t bytes_each = 32;
    document.memory.spend(std::size_t{counts[0]} + counts[1], bytes_each, json);
}

}  // namespace

DracoMesh::DracoMesh(Document& document, Accessors& accessors, const JsonCursor& extension)
    : document_(document), accessors_(accessors), ids_(extension.at("attributes")) {
    const std::string_view bytes = accessors.views().bytes(document.index(extension.at("bufferView"), "bufferViews"));
    check_draco_claim(document, bytes, extension);
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    try {
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (decoded.ok()) mesh_ = std::move(decoded).value();
    } catch (const std::length_error&) {
        extension.fail(damaged_draco);
    }
    if (!mesh_) extension.fail(damaged_draco);
}

DracoMesh::~DracoMesh() = default;

std::size_t DracoMesh::vertex_count() const { return mesh_->num_points(); }

std::vector<std::uint32_t> DracoMesh::indices() const {
    std::vector<std::uint32_t> indices;
    indices.reserve(std::size_t{3} * mesh_->num_faces());
    for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh_->face(face)) indices.push_back(corner.value());
    }
    return indices;
}

std::optional<Elements> DracoMesh::attribute(const JsonCursor& use, Widths widths) {
    const std::optional<JsonCursor> id = ids_.find(use.key());
    if (!id) return std::nullopt;
    const int place = mesh_->GetAttributeIdByUniqueId(id->integer(0, std::numeric_limits<int>::max()));
    if (place < 0) id->fail("the Draco data has no attribute with this id");
    draco::PointAttribute& stored = *mesh_->attribute(place);
    Elements elements{accessors_.width(use, widths)};
    if (stored.num_components() != elements.width) {
        id->fail(fmt::format("the Draco data has {} numbers for each vertex, but the accessor has {}",
                             stored.num_components(), elements.width));
    }
    // The glTF accessor decides on normalisation, so Draco must return the raw integers.
    stored.set_normalized(false);
    document_.memory.spend(vertex_count(), elements.width * sizeof(float), *id);
    elements.numbers.resize(vertex_count() * elements.width);
    if (!stored.is_mapping_identity() && stored.indices_map_size() < vertex_count()) id->fail(damaged_draco);
    for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
        const draco::AttributeValueIndex value = stored.mapped_index(point);
        if (value.value() >= stored.size() ||
            !stored.ConvertValue(value, &elements.numbers[point.value() * elements.width]))
            id->fail(damaged_draco);
    }
    accessors_.finish(use, elements, draco::IsDataTypeIntegral(stored.data_type()));
    return elements;
}

}  // namespace smear::gltf
