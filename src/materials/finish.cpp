#include "materials/finish.hpp"

#include "materials/material.hpp"
#include "materials/texture_reader.hpp"

namespace smear {
namespace {

/// Puts textures into some lanes.
struct LaneTextures {
    TextureReader& reader;
    Mask8 lanes;
    bool multiplies;

    /// From the channel that the texture names, or else from `usual` if it has that.
    SMEAR_INLINE void share(const Texture& texture, TextureChannel usual, Float8& values) const {
        if (!texture) return;
        const Texel8 texel = reader.data_at(texture);
        Float8 value = usual == TextureChannel::green ? texel.color.y : texel.color.x;
        if (usual == TextureChannel::alpha && texture.channel == TextureChannel::color && texture.has_alpha())
            value = max(texel.alpha * texture.gain.x + texture.bias.x, 0.0F);
        values = select(lanes, min(multiplies ? value * values : value, 1.0F), values);
    }
    SMEAR_INLINE void color(const Texture& texture, float most, Rgb8& values) const {
        if (!texture) return;
        const Rgb8 value = reader.color_at(texture).color;
        values = select(lanes, min_each(multiplies ? value * values : value, Rgb8::all(most)), values);
    }
};

}  // namespace

void apply_textures(const Material& material, TextureReader& reader, Mask8 lanes, Finish8& finish) {
    const LaneTextures apply{reader, lanes, material.textures_multiply};
    using enum TextureChannel;
    apply.color(material.albedo_texture, infinity_f, finish.albedo);
    apply.share(material.roughness_texture, red, finish.roughness);
    apply.share(material.metallic_texture, red, finish.metallic);
    if (!material.has_layer_textures()) return;
    Layers8& layers = finish.layers;
    apply.share(material.specular_texture, alpha, layers.specular);
    apply.color(material.specular_color_texture, infinity_f, finish.specular_color);
    apply.share(material.transmission_texture, red, layers.transmission);
    apply.share(material.clearcoat_texture, red, layers.clearcoat);
    apply.share(material.clearcoat_roughness_texture, green, layers.clearcoat_roughness);
    apply.share(material.sheen_roughness_texture, alpha, layers.sheen_roughness);
    apply.color(material.sheen_texture, 1, layers.sheen);
}

}  // namespace smear
