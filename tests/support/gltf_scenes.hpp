#pragma once

#include "support/gltf_files.hpp"
#include "support/scene_text.hpp"

namespace smear {

inline int add_gltf_node(GltfFile& file, std::string_view json, int parent = -1) {
    return file.add_node(GltfFile::Json::parse(json), parent);
}

/// Linear keys at 0 and 1 seconds for what `pointer` names. `values` holds both.
inline void add_gltf_keys(GltfFile& file, const std::string& pointer, const std::vector<float>& values,
                          int animation = 0) {
    GltfFile::Json target{{"path", "pointer"}};
    target["extensions"]["KHR_animation_pointer"]["pointer"] = pointer;
    file.json["extensionsUsed"].push_back("KHR_animation_pointer");
    file.add_channel(target, {0, 1}, values.size() == 2 ? "SCALAR" : fmt::format("VEC{}", values.size() / 2), values,
                     "LINEAR", animation);
}

/// A light, and a node with these further members that holds it.
inline int add_gltf_light(GltfFile& file, std::string_view light, std::string_view node, int parent = -1) {
    GltfFile::Json &lights = file.json["extensions"]["KHR_lights_punctual"]["lights"],
                   made = GltfFile::Json::parse(node);
    made["extensions"]["KHR_lights_punctual"]["light"] = lights.size();
    lights.push_back(GltfFile::Json::parse(light));
    return file.add_node(made, parent);
}

/// A scene with these members, beside the file as m.glb.
inline LoadedScene load_beside_gltf(const GltfFile& file, std::string_view members) {
    const TempFolder folder;
    folder.write("m.glb", file.glb());
    return load_scene(folder.write("scene.json", fmt::format("{{{}}}", members)));
}

/// A `graph` member of one node for m.glb, with these further members.
inline std::string gltf_graph(std::string_view more = "") {
    return fmt::format(R"("graph": [{{"type": "gltf", "file": "m.glb"{}{}}}])", more.empty() ? "" : ", ", more);
}

}  // namespace smear
