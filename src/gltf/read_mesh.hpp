#pragma once

#include <vector>

#include "gltf/accessors.hpp"
#include "gltf/gltf_model.hpp"

namespace smear::gltf {

/// How many morph targets a mesh has.
std::size_t morph_count(const Document& document, std::size_t mesh);

/// Joins the triangles of a mesh's primitives, and tells their `materials` of any vertex colours.
GltfMesh read_mesh(Document& document, Accessors& accessors, std::size_t index, bool is_skinned,
                   std::vector<GltfMaterial>& materials);

}  // namespace smear::gltf
