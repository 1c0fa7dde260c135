#pragma once

#include "gltf/gltf_model.hpp"

namespace smear::gltf {

/// As glTF means it: the back neither shows nor glows.
inline void set_one_sided(Material& material, bool is_one_sided) {
    material.backface_culling = material.one_sided = is_one_sided;
}

/// glTF's one-sided faces are made for rasterisers, whose lights pass through walls. This finds the two uses of them
/// that a path tracer would get wrong. A room whose walls face outward, around a camera of the file, gets two sides. An
/// inverted hull, which draws the outline of what it wraps, becomes `Material::is_outline`.
void resolve_sidedness(GltfModel& model);

}  // namespace smear::gltf
