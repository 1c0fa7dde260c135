#include "materials/material.hpp"

namespace smear {

bool Material::ever_emits() const {
    return max_of(max_each(emission.range(all_time).high, {}) * max_each(opacity.range(all_time).high, {})) > 0;
}

bool Material::ever_shows() const { return max_of(opacity.range(all_time).high) > 0; }

Rgb Material::emission_factor(Vec2f uv) const {
    return emission_texture ? emission_texture.color_at(uv).color : Rgb::all(1);
}

float Material::opacity_factor(Vec2f uv) const {
    float mask = albedo_texture.has_alpha() ? albedo_texture.data_at(uv).alpha : 1;
    if (opacity_texture) mask *= opacity_texture.data_at(uv).color.x;
    return min(mask, 1.0F);
}

void check_material(const Material& material) { check_properties(material, material_properties); }

}  // namespace smear
