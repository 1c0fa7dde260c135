#pragma once

#include "gltf/accessors.hpp"
#include "gltf/gltf_model.hpp"

namespace smear::gltf {

GltfAnimation read_animation(Document& document, Accessors& accessors, std::size_t index);

}  // namespace smear::gltf
