#pragma once

#include "gltf/accessors.hpp"
#include "gltf/gltf_model.hpp"

namespace smear::gltf {

/// Fills in the nodes and roots of a model that has its meshes, skins and lights.
void read_nodes(Document& document, Accessors& accessors, GltfModel& model);

}  // namespace smear::gltf
