#pragma once

#include <gtest/gtest.h>
#include <stb_image_write.h>

#include <map>

#include "gltf/read_gltf.hpp"
#include "support/gltf_files.hpp"
#include "support/messages.hpp"
#include "support/near.hpp"

namespace smear {

/// Reads `file`, which starts as one square on one node, as "in/m.glb" among `others`.
class ReadingGltf : public testing::Test {
protected:
    using Json = nlohmann::json;

    ReadingGltf() { file.add_node({{"mesh", file.add_square()}}); }

    GltfModel read(std::string_view bytes) {
        warnings.clear();
        const ReadFile fetch = [&](const std::filesystem::path& path) {
            fetched.push_back(path.string());
            if (!others.contains(path)) throw InputError(path.string() + ": no such file");
            return others.at(path);
        };
        return read_gltf(bytes, "in/m.glb", fetch, [&](const std::string& text) { warnings.push_back(text); });
    }
    GltfModel read() { return read(file.glb()); }
    Mesh mesh() { return *read().meshes.at(0).mesh; }
    std::string error() {
        return error_from([&] { read(); });
    }
    /// The error with one value changed.
    std::string error_with(const std::string& pointer, const Json& value) {
        GltfFile changed = file;
        changed.json[Json::json_pointer(pointer)] = value;
        return error_from([&] { read(changed.glb()); });
    }
    testing::AssertionResult warned_only(std::string_view part) const {
        if (warnings.size() == 1) return mentions(warnings[0], part);
        return testing::AssertionFailure() << testing::PrintToString(warnings);
    }

    void set_attribute(const std::string& name, int accessor, int primitive = 0) {
        file.primitive(0, primitive)["attributes"][name] = accessor;
    }
    /// Gives the square this material, and reads it back.
    Material material(std::string_view json) {
        file.json["materials"] = Json::array({Json::parse(json)});
        file.primitive(0)["material"] = 0;
        return read().materials.at(0).material;
    }

    static std::string png(int width, int height, const std::vector<std::uint8_t>& rgba) {
        std::string bytes;
        const auto append = [](void* to, void* data, int size) {
            static_cast<std::string*>(to)->append(static_cast<char*>(data), size);
        };
        stbi_write_png_to_func(append, &bytes, width, height, 4, rgba.data(), 0);
        return bytes;
    }

    GltfFile file;
    std::map<std::filesystem::path, std::string> others;
    std::vector<std::string> fetched;
    std::vector<std::string> warnings;
};

}  // namespace smear
