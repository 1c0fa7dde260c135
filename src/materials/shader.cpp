#include "materials/shader.hpp"

namespace smear {

SMEAR_INLINE void Shader::map_scalar(const Texture& texture, TextureChannel usual, Float8& values) {
    if (!texture) return;
    const Texel8 texel = textures_.data_at(texture);
    Float8 value = usual == TextureChannel::green ? texel.color.y : texel.color.x;
    if (usual == TextureChannel::alpha && texture.channel == TextureChannel::color && texture.has_alpha())
        value = max(texel.alpha * texture.gain.x + texture.bias.x, 0.0F);
    values = select(lanes_, min(material_.textures_multiply ? value * values : value, 1.0F), values);
}

SMEAR_INLINE void Shader::map_color(const Texture& texture, float most, Rgb8& values) {
    if (!texture) return;
    const Rgb8 value = textures_.color_at(texture).color;
    values = select(lanes_, min_each(material_.textures_multiply ? value * values : value, Rgb8::all(most)), values);
}

void Shader::scattering(BsdfParams8& params) {
    using enum TextureChannel;
    map_color(material_.albedo_texture, infinity_f, params.albedo);
    if (material_.vertex_colors) params.albedo = select(lanes_, params.albedo * points_.color, params.albedo);
    map_scalar(material_.roughness_texture, red, params.roughness);
    map_scalar(material_.metallic_texture, red, params.metallic);
    if (!material_.has_layer_textures()) return;
    Layers8& layers = params.layers;
    map_scalar(material_.specular_texture, alpha, layers.specular);
    map_color(material_.specular_color_texture, infinity_f, params.specular_color);
    map_scalar(material_.transmission_texture, red, layers.transmission);
    map_scalar(material_.clearcoat_texture, red, layers.clearcoat);
    map_scalar(material_.clearcoat_roughness_texture, green, layers.clearcoat_roughness);
    map_scalar(material_.sheen_roughness_texture, alpha, layers.sheen_roughness);
    map_color(material_.sheen_texture, 1, layers.sheen);
}

Rgb8 Shader::emission(const Rgb8& value) {
    if (!material_.emission_texture) return value;
    return select(lanes_, value * textures_.color_at(material_.emission_texture).color, value);
}

Rgb8 Shader::opacity(const Rgb8& value) {
    Float8 mask = material_.vertex_alphas ? points_.alpha : 1.0F;
    if (material_.albedo_texture.may_be_clear()) mask = mask * textures_.data_at(material_.albedo_texture).alpha;
    if (material_.opacity_texture) mask = mask * textures_.data_at(material_.opacity_texture).color.x;
    return select(lanes_, alpha_test(material_, value * min(mask, 1.0F)), value);
}

}  // namespace smear
