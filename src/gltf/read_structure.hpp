#pragma once

#include "gltf/document.hpp"

namespace smear::gltf {

/// Checks the types and indices in a file's buffer views, accessors, meshes, skins, cameras, nodes, scenes and
/// animations, and returns the values that the other readers take from `Document::parsed`. A missing index is -1.
/// tinygltf's own parser would check no index, drop a value of the wrong type in silence, and name no place.
tinygltf::Model read_structure(Document& document);

}  // namespace smear::gltf
