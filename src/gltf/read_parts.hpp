#pragma once

#include <vector>

#include "gltf/accessors.hpp"
#include "gltf/gltf_model.hpp"

// What nodes can hold, besides meshes.
namespace smear::gltf {

/// From 16 numbers, column by column.
Affine affine_of(Document& document, const double* numbers, const JsonCursor& where);

std::vector<GltfSkin> read_skins(Document& document, Accessors& accessors);
std::vector<GltfCamera> read_cameras(Document& document);
std::vector<GltfLight> read_lights(Document& document);

}  // namespace smear::gltf
