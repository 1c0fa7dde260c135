#include "gltf/reading_gltf.hpp"

namespace smear {
namespace {

using GltfContainer = ReadingGltf;

TEST_F(GltfContainer, GivesTheSameMeshInEveryForm) {
    const Mesh expected = mesh();
    ASSERT_EQ(expected.triangles.size(), 2);
    others["in/a b+é.bin"] = others["in/sub/100%.bin"] = file.buffer;
    const std::string spread = Json::parse(file.gltf()).dump(2);
    std::string crlf, reals = file.gltf();
    for (const char c : spread) crlf += c == '\n' ? "\r\n" : std::string{c};
    reals.replace(reals.find("\"mesh\":0"), 8, "\"mesh\":0.0");
    for (const std::string& bytes :
         {file.gltf(), "\xEF\xBB\xBF" + crlf, reals, file.glb() + "trailing", file.gltf("a%20b+%C3%a9.bin"),
          file.gltf("a b+é.bin"), file.gltf("sub\\100%.bin"), file.gltf(data_uri(file.buffer + "x", "any/thing"))}) {
        EXPECT_TRUE(is_gltf(bytes));
        const GltfModel model = read(bytes);
        EXPECT_EQ(model.meshes[0].mesh->positions, expected.positions);
        EXPECT_EQ(model.meshes[0].mesh->triangles, expected.triangles);
        EXPECT_TRUE(warnings.empty());
    }
}

TEST_F(GltfContainer, IsToldFromAScene) {
    for (const char* text : {"", "v 0 0 0", R"({"materials": {"asset": {}, "version": {}}})", R"(# "asset" "version")"})
        EXPECT_FALSE(is_gltf(text)) << text;
    EXPECT_TRUE(is_gltf(R"({"asset": {"version": "2.0"}, "nod)"));
}

TEST_F(GltfContainer, CutOffAnywhereIsRefused) {
    for (const std::string& whole : {file.glb(), file.gltf()}) {
        for (std::size_t size = 0; size < whole.size(); ++size)
            EXPECT_TRUE(error_from([&] { read(whole.substr(0, size)); }).starts_with("in/m.glb: ")) << size;
    }
    others["in/b.bin"] = file.buffer.substr(1);
    EXPECT_TRUE(mentions(error_from([&] { read(file.gltf("b.bin")); }), "/buffers/0: its data is cut off"));
}

TEST_F(GltfContainer, NamesADamagedHeader) {
    const auto with = [&](std::size_t at, char byte) {
        std::string bytes = file.glb();
        bytes[at] = byte;
        return error_from([&] { read(bytes); });
    };
    EXPECT_TRUE(mentions(with(4, 1), "byte 4: glTF version 1 is not supported"));
    EXPECT_TRUE(mentions(with(15, 1), "byte 12: a chunk claims"));
    EXPECT_TRUE(mentions(with(16, 'X'), "the first chunk is not JSON"));
    EXPECT_TRUE(mentions(error_with("/asset/version", "1.0"), "/asset/version: glTF version 1.0"));
    EXPECT_TRUE(mentions(error_with("/asset/minVersion", "2.1"), "it needs glTF 2.1"));
}

TEST_F(GltfContainer, NeverOpensAnotherScheme) {
    for (const char* uri : {"http://host.invalid/a.bin", "FILE:///a.bin", "x-y+z:a", "//host.invalid/a.bin"}) {
        EXPECT_TRUE(mentions(error_from([&] { read(file.gltf(uri)); }), "/buffers/0/uri: \""));
        EXPECT_TRUE(mentions(error_with("/images/0/uri", uri), "is refused"));
    }
    EXPECT_TRUE(fetched.empty());
}

TEST_F(GltfContainer, NamesABadUri) {
    for (const auto& refusal : {std::pair{"gone.bin", "/buffers/0/uri: in/gone.bin: no such file"},
                                {"a%00b", "expected a file name"},
                                {"data:,abc", "must be in base64"},
                                {"data:;base64,AAAA!AAA", "is damaged"}})
        EXPECT_TRUE(mentions(error_from([&] { read(file.gltf(refusal.first)); }), refusal.second));
}

TEST_F(GltfContainer, RefusesAnUnknownExtensionOnlyIfItIsRequired) {
    file.json["extensionsUsed"] = {"KHR_texture_transform", "ACME_fur", "ACME_fur"};
    read();
    EXPECT_TRUE(warned_only("in/m.glb: /extensionsUsed/1: the extension ACME_fur"));
    file.json["extensionsRequired"] = {"KHR_mesh_quantization", "ACME_fur"};
    EXPECT_TRUE(mentions(error(), "/extensionsRequired/1: the file requires the extension ACME_fur"));
}

TEST_F(GltfContainer, NamesEveryValueThatIsOutOfRangeOrOfTheWrongType) {
    file.add_texture(png(1, 1, {1, 2, 3, 4}));
    file.json["textures"][0]["sampler"] = file.add("samplers", {{"wrapS", 10497}});
    material(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})");
    set_attribute("JOINTS_0", file.add_accessor<std::uint8_t>("VEC4", std::vector<std::uint8_t>(16, 0)));
    set_attribute("WEIGHTS_0", file.add_accessor("VEC4", std::vector<float>(16, 0.25F)));
    file.primitive(0)["targets"][0]["POSITION"] = 0;
    file.json["nodes"][0]["skin"] = file.add("skins", {{"joints", {file.add_node({{"camera", 0}}, 0)}}});
    file.add("cameras", Json::parse(R"({"type": "perspective", "perspective": {"yfov": 0.5}})"));
    file.add_channel({{"node", 1}, {"path", "scale"}}, {0}, "VEC3", {1, 1, 1});
    read();
    const Json values = file.json.flatten();
    for (const auto& [pointer, value] : values.items()) {
        if (!value.is_number()) continue;
        for (const Json& wrong : {Json(-1), Json("0"), Json(1e30)})
            EXPECT_TRUE(mentions(error_with(pointer, wrong), "in/m.glb: " + pointer + ": "));
        EXPECT_TRUE(mentions(error_with(pointer, 100'000), "in/m.glb: /")) << pointer;
    }
}

}  // namespace
}  // namespace smear
