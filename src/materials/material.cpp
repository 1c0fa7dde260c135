#include "materials/material.hpp"

namespace smear {

bool Material::ever_emits() const {
    return !is_outline &&
           max_of(max_each(emission.range(all_time).high, {}) * max_each(opacity.range(all_time).high, {})) > 0;
}

bool Material::ever_shows() const { return max_of(opacity.range(all_time).high) > 0; }

Rgb Material::emission_factor(const SurfaceCoordinates& at) const {
    return emission_texture ? emission_texture.color_at(emission_texture.uv_of(at)).color : Rgb::all(1);
}

float Material::opacity_factor(const SurfaceCoordinates& at) const {
    float mask = vertex_alphas ? at.alpha : 1;
    if (albedo_texture.may_be_clear()) mask *= albedo_texture.alpha_at(albedo_texture.uv_of(at));
    if (opacity_texture) mask *= opacity_texture.data_at(opacity_texture.uv_of(at)).color.x;
    return min(mask, 1.0F);
}

void check_material(const Material& material) { check_properties(material, material_properties); }

}  // namespace smear
