#include "materials/finish.hpp"

#include "materials/material.hpp"

namespace smear {
namespace {

/// Puts textures at one point into one lane.
struct LaneTextures {
    const SurfaceCoordinates& at;
    int lane;
    bool multiplies;

    /// From the channel that the texture names, or else from `usual` if it has that.
    void share(const Texture& texture, TextureChannel usual, Float8& values) const {
        if (!texture) return;
        const Texel texel = texture.data_at(texture.uv_of(at));
        float value = usual == TextureChannel::green ? texel.color.y : texel.color.x;
        if (usual == TextureChannel::alpha && texture.channel == TextureChannel::color && texture.has_alpha())
            value = max(texel.alpha * texture.gain.x + texture.bias.x, 0.0F);
        values.set(lane, min(multiplies ? value * values[lane] : value, 1.0F));
    }
    void color(const Texture& texture, float most, Rgb8& values) const {
        if (!texture) return;
        const Rgb value = texture.color_at(texture.uv_of(at)).color;
        set_lane(values, lane, min_each(multiplies ? value * lane_of(values, lane) : value, Rgb::all(most)));
    }
};

}  // namespace

void apply_textures(const Material& material, const SurfaceCoordinates& at, int lane, Finish8& finish) {
    const LaneTextures apply{at, lane, material.textures_multiply};
    using enum TextureChannel;
    apply.color(material.albedo_texture, infinity_f, finish.albedo);
    apply.share(material.roughness_texture, red, finish.roughness);
    apply.share(material.metallic_texture, red, finish.metallic);
    if (!material.has_layer_textures()) return;
    Layers8& layers = finish.layers;
    apply.share(material.specular_texture, alpha, layers.specular);
    apply.share(material.transmission_texture, red, layers.transmission);
    apply.share(material.clearcoat_texture, red, layers.clearcoat);
    apply.share(material.clearcoat_roughness_texture, green, layers.clearcoat_roughness);
    apply.share(material.sheen_roughness_texture, alpha, layers.sheen_roughness);
    apply.color(material.sheen_texture, 1, layers.sheen);
}

}  // namespace smear
