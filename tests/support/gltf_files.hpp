#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace smear {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string data_uri(std::string_view bytes, const std::string& type = "application/octet-stream") {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string uri = "data:" + type + ";base64,";
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - at);
        std::uint32_t group = 0;
        for (std::size_t i = 0; i < count; ++i)
            group |= std::uint32_t{static_cast<unsigned char>(bytes[at + i])} << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) uri += i <= count ? digits[group >> (18 - 6 * i) & 63] : '=';
    }
    return uri;
}

/// A glTF file in the making. Whatever adds something returns its index.
struct GltfFile {
    using Json = nlohmann::json;

    Json json = Json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{}]})");
    /// The bytes of buffer 0.
    std::string buffer;

    /// To a list at the top of the file, such as "materials".
    int add(const std::string& list, const Json& item) {
        json[list].push_back(item);
        return static_cast<int>(json[list].size()) - 1;
    }

    /// A node, under `parent` or else as a root of the scene.
    int add_node(const Json& node, int parent = -1) {
        const int index = add("nodes", node.is_null() ? Json::object() : node);
        (parent < 0 ? json["scenes"][0]["nodes"] : json["nodes"][parent]["children"]).push_back(index);
        return index;
    }

    int add_view(std::string_view bytes) {
        buffer.resize((buffer.size() + 3) / 4 * 4);
        const int view =
            add("bufferViews", {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", bytes.size()}});
        buffer += bytes;
        return view;
    }

    /// `type` is SCALAR, VEC2, VEC3, VEC4 or MAT4. Braced numbers are floats: `add_accessor("VEC3", {0, 1, 0})`.
    template <class T = float>
    int add_accessor(const std::string& type, const std::vector<std::type_identity_t<T>>& values,
                     bool normalized = false) {
        const std::map<std::string, int> widths{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
        const int component = std::is_same_v<T, float> ? 5126
                              : sizeof(T) == 4         ? 5125
                                                       : 5118 + 2 * int{sizeof(T)} + int{std::is_unsigned_v<T>};
        Json accessor{{"bufferView", add_view(bytes_of(values))},
                      {"componentType", component},
                      {"type", type},
                      {"count", values.size() / widths.at(type)}};
        if (normalized) accessor["normalized"] = true;
        return add("accessors", accessor);
    }

    /// A mesh of one primitive, with three numbers for each position.
    int add_mesh(const std::vector<float>& positions, const std::vector<std::uint32_t>& indices = {}) {
        Json made;
        made["attributes"]["POSITION"] = add_accessor("VEC3", positions);
        if (!indices.empty()) made["indices"] = add_accessor<std::uint32_t>("SCALAR", indices);
        return add("meshes", {{"primitives", Json::array({made})}});
    }

    /// A square from -1 to 1 in X and Y that faces +Z, with a picture upright on it.
    int add_square() {
        const int mesh = add_mesh({-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0}, {0, 1, 2, 0, 2, 3});
        const int uvs = add_accessor("VEC2", {0, 1, 1, 1, 1, 0, 0, 0});
        primitive(mesh)["attributes"]["TEXCOORD_0"] = uvs;
        return mesh;
    }

    Json& primitive(int mesh, int index = 0) { return json["meshes"][mesh]["primitives"][index]; }

    /// A texture, from the bytes of an image file.
    int add_texture(std::string_view image, const std::string& type = "image/png") {
        return add("textures", {{"source", add("images", {{"bufferView", add_view(image)}, {"mimeType", type}})}});
    }

    /// Keys for `target`, such as `{{"node", 0}, {"path", "rotation"}}`. `type` is that of the accessor of `values`.
    void add_channel(const Json& target, const std::vector<float>& times, const std::string& type,
                     const std::vector<float>& values, const std::string& interpolation = "LINEAR", int animation = 0) {
        const Json sampler{{"input", add_accessor("SCALAR", times)},
                           {"output", add_accessor(type, values)},
                           {"interpolation", interpolation}};
        Json& made = json["animations"][animation];
        made["channels"].push_back({{"sampler", made["samplers"].size()}, {"target", target}});
        made["samplers"].push_back(sampler);
    }

    /// The text of a .gltf, whose buffer is at `uri`, or else in a data URI.
    [[nodiscard]] std::string gltf(const std::string& uri = {}) const {
        Json whole = with_buffer();
        if (!buffer.empty()) whole["buffers"][0]["uri"] = uri.empty() ? data_uri(buffer) : uri;
        return whole.dump();
    }

    [[nodiscard]] std::string glb() const {
        const auto chunk = [](std::string bytes, std::uint32_t type, char padding) {
            bytes.resize((bytes.size() + 3) / 4 * 4, padding);
            return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(bytes.size()), type}) + bytes;
        };
        const std::string chunks =
            chunk(with_buffer().dump(), 0x4E4F534A, ' ') + (buffer.empty() ? "" : chunk(buffer, 0x004E4942, '\0'));
        return "glTF" + bytes_of<std::uint32_t>({2, static_cast<std::uint32_t>(chunks.size() + 12)}) + chunks;
    }

private:
    [[nodiscard]] Json with_buffer() const {
        Json whole = json;
        if (!buffer.empty() && !whole["buffers"][0].contains("byteLength"))
            whole["buffers"][0]["byteLength"] = buffer.size();
        return whole;
    }
};

}  // namespace smear
