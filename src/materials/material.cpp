#include "materials/material.hpp"

namespace smear {

bool Material::ever_emits() const {
    return !is_outline &&
           max_of(max_each(emission.range(all_time).high, {}) * max_each(opacity.range(all_time).high, {})) > 0;
}

bool Material::ever_shows() const { return max_of(opacity.range(all_time).high) > 0; }

bool Material::reads_tangents() const {
    const bool is_anisotropic = anisotropy.range(all_time).high.x > 0 || is_driven(channel_of(&Material::anisotropy)) ||
                                (anisotropy_texture && !textures_multiply);
    return (graph && graph->reads(SourceKind::tangent)) || (is_anisotropic && !is_driven(SurfaceChannel::tangent));
}

void check_material(const Material& material) { check_properties(material, material_properties); }

}  // namespace smear
