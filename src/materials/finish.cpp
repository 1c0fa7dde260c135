#include "materials/finish.hpp"

#include "materials/material.hpp"

namespace smear {
namespace {

/// Puts a texture's value into one lane: from the channel that it names, or else from `usual` if it has that.
void apply_share(const Texture& texture, TextureChannel usual, Vec2f uv, int lane, Float8& share) {
    if (!texture) return;
    const Texel texel = texture.data_at(uv);
    float value = usual == TextureChannel::green ? texel.color.y : texel.color.x;
    if (usual == TextureChannel::alpha && texture.channel == TextureChannel::color && texture.has_alpha())
        value = max(texel.alpha * texture.gain.x + texture.bias.x, 0.0F);
    share.set(lane, min(value, 1.0F));
}

}  // namespace

void apply_textures(const Material& material, Vec2f uv, int lane, Finish8& finish) {
    if (material.albedo_texture) set_lane(finish.albedo, lane, material.albedo_texture.color_at(uv).color);
    using enum TextureChannel;
    apply_share(material.roughness_texture, red, uv, lane, finish.roughness);
    apply_share(material.metallic_texture, red, uv, lane, finish.metallic);
    if (!material.has_layer_textures()) return;

    Layers8& layers = finish.layers;
    apply_share(material.specular_texture, alpha, uv, lane, layers.specular);
    apply_share(material.transmission_texture, red, uv, lane, layers.transmission);
    apply_share(material.clearcoat_texture, red, uv, lane, layers.clearcoat);
    apply_share(material.clearcoat_roughness_texture, green, uv, lane, layers.clearcoat_roughness);
    apply_share(material.sheen_roughness_texture, alpha, uv, lane, layers.sheen_roughness);
    if (material.sheen_texture)
        set_lane(layers.sheen, lane, min_each(material.sheen_texture.color_at(uv).color, Rgb::all(1)));
}

}  // namespace smear
