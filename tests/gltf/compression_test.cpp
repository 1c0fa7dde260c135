#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "gltf/reading_gltf.hpp"

namespace smear {
namespace {

class GltfCompression : public ReadingGltf {
protected:
    /// Moves a view to a buffer that has no data, and gives it `packed` in its place.
    void pack_view(int view, const std::vector<unsigned char>& packed, Json extension) {
        const int place = file.add_view(bytes_of(packed));
        extension.update(file.json["bufferViews"][place]);
        file.json["bufferViews"][view]["buffer"] = 1;
        file.json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"] = extension;
        file.json["buffers"][1] =
            Json::parse(R"({"byteLength": 10000, "extensions": {"EXT_meshopt_compression": {"fallback": true}}})");
    }

    void pack_vertices(int view, const void* data, std::size_t stride, const char* filter) {
        std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(4, stride));
        packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), data, 4, stride));
        pack_view(view, packed, {{"mode", "ATTRIBUTES"}, {"count", 4}, {"byteStride", stride}, {"filter", filter}});
    }

    /// One triangle whose red is 255, 51 and 0 at its corners.
    static std::string draco_triangle(int method) {
        draco::TriangleSoupMeshBuilder builder;
        builder.Start(1);
        const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
        const int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
        const std::array<float, 9> points{1, 0, 0, 0.2F, 1, 0, 0, 0, 0};
        const std::array<std::uint8_t, 9> colors{255, 0, 0, 51, 0, 0, 0, 0, 0};
        builder.SetAttributeValuesForFace(position, draco::FaceIndex(0), &points[0], &points[3], &points[6]);
        builder.SetAttributeValuesForFace(color, draco::FaceIndex(0), &colors[0], &colors[3], &colors[6]);
        draco::Encoder encoder;
        encoder.SetEncodingMethod(method);
        encoder.SetAttributeQuantization(draco::GeometryAttribute::POSITION, 14);
        draco::EncoderBuffer buffer;
        EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
        return {buffer.data(), buffer.size()};
    }

    void use_draco(std::string_view bytes) {
        file.json["accessors"] = Json::parse(R"([{"componentType": 5126, "type": "VEC3", "count": 3},
            {"componentType": 5121, "type": "VEC3", "count": 3, "normalized": true},
            {"componentType": 5123, "type": "SCALAR", "count": 3}])");
        const Json ids{{"POSITION", 0}, {"COLOR_0", 1}};
        file.primitive(0) = {{"attributes", ids}, {"indices", 2}};
        file.primitive(0)["extensions"]["KHR_draco_mesh_compression"] = {{"bufferView", file.add_view(bytes)},
                                                                         {"attributes", ids}};
    }
};

TEST_F(GltfCompression, MeshoptGivesBackWhatWasPacked) {
    const Mesh plain = mesh();
    const std::array<float, 16> normals{0, 0, 1, 0, 0.6F, 0, 0.8F, 0, 0, -1, 0, 0, 0, 0, -1, 0};
    std::vector<std::int16_t> octahedral(16);
    meshopt_encodeFilterOct(octahedral.data(), 4, 8, 16, normals.data());
    set_attribute("NORMAL", file.add_accessor<std::int16_t>("VEC3", octahedral, true));
    file.json["accessors"][3]["count"] = 4;
    file.json["bufferViews"][3]["byteStride"] = 8;
    pack_vertices(3, octahedral.data(), 8, "OCTAHEDRAL");
    std::array<std::uint32_t, 12> exponential{};
    // A power of two is in the top byte, and its factor in the others.
    for (std::size_t i = 0; i < exponential.size(); ++i)
        exponential[i] =
            -14U << 24 | (std::lround(plain.positions[i / 3][static_cast<int>(i % 3)] * 0x1p14) & 0xFFFFFF);
    pack_vertices(0, exponential.data(), 12, "EXPONENTIAL");
    const std::array<unsigned, 6> indices{0, 1, 2, 0, 2, 3};
    for (const std::string mode : {"TRIANGLES", "INDICES"}) {
        std::vector<unsigned char> packed(100);
        packed.resize(mode == "INDICES" ? meshopt_encodeIndexSequence(packed.data(), 100, indices.data(), 6)
                                        : meshopt_encodeIndexBuffer(packed.data(), 100, indices.data(), 6));
        pack_view(1, packed, {{"mode", mode}, {"count", 6}, {"byteStride", 4}});
        const Mesh made = mesh();
        EXPECT_EQ(made.positions, plain.positions);
        EXPECT_EQ(made.triangles, plain.triangles);
        EXPECT_TRUE(is_near(made.normals[1], {0.6, 0, 0.8}, 1e-4));
    }
}

TEST_F(GltfCompression, MeshoptRefusesWhatItsBytesCannotHold) {
    pack_vertices(0, file.buffer.data(), 12, "NONE");
    const std::string at = "/bufferViews/0/extensions/EXT_meshopt_compression";
    for (const auto& [key, value, cause] : {std::tuple{"/count", Json(1e9), "beyond the limit of 4 GiB"},
                                            {"/count", 1e6, "more than its"},
                                            {"/count", 3, "it unpacks to 36 bytes"},
                                            {"/byteStride", 14, "does not suit"},
                                            {"/filter", "QUATERNION", "does not suit"},
                                            {"/mode", "TRIANGLES", "does not suit"},
                                            {"/byteLength", 20, "damaged or cut off"},
                                            {"/byteOffset", 5000, "its buffer has only"}}) {
        EXPECT_TRUE(mentions(error_with(at + key, value), at));
        EXPECT_TRUE(mentions(error_with(at + key, value), cause));
    }
}

TEST_F(GltfCompression, DracoGivesBackWhatWasPacked) {
    for (const int method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
        use_draco(draco_triangle(method));
        const Mesh made = mesh();
        ASSERT_EQ(made.triangles.size(), 1);
        const auto [a, b, c] = made.vertices(0);
        EXPECT_TRUE(is_near(cross(b - a, c - a), {0, 0, 1}, 1e-3));
        for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(made.colors.at(i).x, made.positions[i].x, 1e-3);
    }
}

TEST_F(GltfCompression, DracoRefusesDamage) {
    const std::string whole = draco_triangle(draco::MESH_EDGEBREAKER_ENCODING);
    const std::string at = "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression";
    for (std::size_t size = 0; size < whole.size(); size += 5) {
        use_draco(whole.substr(0, size));
        EXPECT_TRUE(mentions(error(), at + ": the Draco data is damaged")) << size;
    }
    constexpr std::size_t face_count_at = 13;
    use_draco(std::string(whole).replace(face_count_at, 1, "\xFF\xFF\xFF\xFF\x01"));
    EXPECT_TRUE(mentions(error(), at + ": it claims more than its bytes can hold"));
    use_draco(whole);
    EXPECT_TRUE(mentions(error_with(at + "/attributes/COLOR_0", 7), "no attribute with this id"));
    EXPECT_TRUE(mentions(error_with("/accessors/1/type", "VEC4"), "but the accessor has 4"));
}

}  // namespace
}  // namespace smear
