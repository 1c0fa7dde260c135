#pragma once

#include <optional>

#include "gltf/gltf_model.hpp"
#include "gltf/specular_glossiness.hpp"
#include "gltf/textures.hpp"

namespace smear::gltf {

/// For primitives that name none.
GltfMaterial default_material();

/// Without `textures` it gets none. If it sets `to_convert`, the material still needs `convert_to_metallic`.
GltfMaterial read_material(Document& document, const JsonCursor& json, Textures* textures,
                           std::optional<SpecularGlossiness>& to_convert);

}  // namespace smear::gltf
