#include "materials/finish.hpp"

#include "materials/material.hpp"

namespace smear {

void apply_textures(const Material& material, Vec2f uv, int lane, Finish8& finish) {
    if (material.albedo_texture) set_lane(finish.albedo, lane, material.albedo_texture.color_at(uv).color);
    if (material.roughness_texture)
        finish.roughness.set(lane, min(material.roughness_texture.data_at(uv).color.x, 1.0F));
    if (material.metallic_texture) finish.metallic.set(lane, min(material.metallic_texture.data_at(uv).color.x, 1.0F));
}

}  // namespace smear
