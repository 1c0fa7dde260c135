#include "materials/shader.hpp"

#include "math/trigonometry.hpp"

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

void Shader::map_extended(ExtendedParams8& params) {
    using enum TextureChannel;
    map_scalar(material_.diffuse_transmission_texture, alpha, params.diffuse_transmission);
    map_color(material_.diffuse_transmission_color_texture, infinity_f, params.diffuse_transmission_color);
    map_scalar(material_.thin_film_weight_texture, red, params.thin_film_weight);
    if (const Texture& texture = material_.thin_film_thickness_texture) {
        const Float8 least = params.thin_film_least_thickness, share = min(textures_.data_at(texture).color.y, 1.0F);
        params.thin_film_thickness =
            select(lanes_, mul_add(params.thin_film_thickness - least, share, least), params.thin_film_thickness);
    }
    if (const Texture& texture = material_.anisotropy_texture) {
        const Vec3x8 texel = textures_.data_at(texture).color;
        const Float8 strength = min(material_.textures_multiply ? texel.z * params.anisotropy : texel.z, 1.0F),
                     turn = arc_tangent(texel.y - 0.5F, texel.x - 0.5F) * (180 / pi_f);
        params.anisotropy = select(lanes_, strength, params.anisotropy);
        params.anisotropy_rotation = params.anisotropy_rotation + select(lanes_, turn, 0.0F);
    }
}

void Shader::scattering(BsdfParams8& params) {
    using enum TextureChannel;
    map_color(material_.albedo_texture, infinity_f, params.albedo);
    if (material_.vertex_colors) params.albedo = select(lanes_, params.albedo * points_.color, params.albedo);
    map_scalar(material_.roughness_texture, red, params.roughness);
    map_scalar(material_.metallic_texture, red, params.metallic);
    if (params.extended != nullptr) map_extended(*params.extended);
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
