#include "gltf/variants.hpp"

#include "gltf/json_values.hpp"

namespace smear::gltf {
namespace {

constexpr std::string_view variants_extension = "KHR_materials_variants";

}  // namespace

std::vector<std::string> read_variant_names(const Document& document) {
    std::vector<std::string> names;
    if (const std::optional<JsonCursor> json = extension_of(document.root(), variants_extension)) {
        for (const JsonCursor& variant : json->at("variants").items()) names.emplace_back(variant.at("name").string());
    }
    return names;
}

std::map<std::uint32_t, std::uint32_t> read_variant_materials(Document& document, const JsonCursor& primitive) {
    std::map<std::uint32_t, std::uint32_t> materials;
    const std::optional<JsonCursor> json = extension_of(primitive, variants_extension),
                                    all = extension_of(document.root(), variants_extension);
    if (!json || !all) return materials;
    for (const JsonCursor& mapping : json->at("mappings").items()) {
        const auto material = index_in(mapping.at("material"), document.list("materials").size(), "materials");
        for (const JsonCursor& variant : mapping.at("variants").items())
            materials.emplace(index_in(variant, all->at("variants").size(), "variants"), material);
    }
    return materials;
}

}  // namespace smear::gltf
