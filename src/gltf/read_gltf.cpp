#include "gltf/read_gltf.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "gltf/document.hpp"
#include "gltf/read_animation.hpp"
#include "gltf/read_material.hpp"
#include "gltf/read_mesh.hpp"
#include "gltf/read_nodes.hpp"
#include "gltf/read_parts.hpp"
#include "gltf/sidedness.hpp"
#include "gltf/variants.hpp"

namespace smear {
namespace gltf {
namespace {

/// Which meshes a node holds, and which materials those have.
struct Uses {
    std::vector<bool> meshes;
    std::vector<bool> materials;
    std::vector<bool> skinned_meshes;
};

Uses uses_in(Document& document) {
    const tinygltf::Model& parsed = document.parsed();
    Uses uses{std::vector<bool>(parsed.meshes.size()), std::vector<bool>(document.list("materials").size())};
    uses.skinned_meshes.resize(parsed.meshes.size());
    for (const tinygltf::Node& node : parsed.nodes) {
        if (node.mesh >= 0 && node.skin >= 0) uses.skinned_meshes[node.mesh] = true;
        if (node.mesh < 0 || uses.meshes[node.mesh]) continue;
        uses.meshes[node.mesh] = true;
        for (const tinygltf::Primitive& primitive : parsed.meshes[node.mesh].primitives) {
            if (primitive.material >= 0) uses.materials[primitive.material] = true;
        }
        for (const JsonCursor& primitive : document.list("meshes")[node.mesh].at("primitives").items()) {
            for (const auto& [variant, material] : read_variant_materials(document, primitive))
                uses.materials[material] = true;
        }
    }
    return uses;
}

GltfModel read_model(Document& document) {
    Accessors accessors(document);
    Textures textures(document, accessors.views());
    const Uses uses = uses_in(document);
    GltfModel model;

    const std::vector<JsonCursor>& materials = document.list("materials");
    document.memory.spend(materials.size(), sizeof(GltfMaterial), document.root());
    model.materials.reserve(materials.size() + 1);
    std::vector<std::optional<SpecularGlossiness>> to_convert(materials.size());
    for (std::size_t i = 0; i < materials.size(); ++i)
        model.materials.push_back(
            read_material(document, materials[i], uses.materials[i] ? &textures : nullptr, to_convert[i]));
    model.materials.push_back(default_material());

    model.variants = read_variant_names(document);
    model.meshes.resize(uses.meshes.size());
    for (std::size_t i = 0; i < model.meshes.size(); ++i) {
        if (uses.meshes[i])
            model.meshes[i] = read_mesh(document, accessors, i, uses.skinned_meshes[i], model.materials);
    }
    model.skins = read_skins(document, accessors);
    model.cameras = read_cameras(document);
    model.lights = read_lights(document);
    read_nodes(document, accessors, model);
    for (std::size_t i = 0; i < document.list("animations").size(); ++i)
        model.animations.push_back(read_animation(document, accessors, i));

    // Images are the slowest part, so any other fault is found first.
    textures.decode();
    for (std::size_t i = 0; i < materials.size(); ++i) {
        if (const std::optional<SpecularGlossiness>& old = to_convert[i])
            convert_to_metallic(document, *old, model.materials[i].material);
    }
    resolve_sidedness(model);
    const std::optional<JsonCursor> generator = document.root().at("asset").find("generator");
    model.is_from_blender =
        generator && generator->is_string() && generator->string().find("Blender") != std::string_view::npos;
    model.is_vrm_0 = std::ranges::count(document.list("extensionsUsed"), "VRM", &JsonCursor::string) > 0;
    return model;
}

}  // namespace
}  // namespace gltf

bool is_gltf(std::string_view bytes) {
    if (gltf::is_glb(bytes)) return true;
    const std::size_t asset = bytes.find("\"asset\"");
    if (asset == std::string_view::npos || bytes.find("\"version\"", asset) == std::string_view::npos) return false;
    try {
        std::vector<std::string> warnings;
        const JsonDocument json({}, bytes, warnings);
        const std::optional<JsonCursor> found = json.root().is_object() ? json.root().find("asset") : std::nullopt;
        return found && found->is_object() && found->has("version");
    } catch (const InputError&) {
        // A damaged one.
        return trim(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0)).starts_with('{');
    }
}

GltfModel read_gltf(std::string_view bytes, const std::filesystem::path& file, const ReadFile& read, const Warn& warn,
                    const CheckAccess& check) {
    try {
        gltf::Document document(bytes, file, read, warn, check);
        return gltf::read_model(document);
    } catch (const std::bad_alloc&) {
        throw InputError(fmt::format("{}: there is not enough memory for what this file holds", file.string()));
    }
}

}  // namespace smear
