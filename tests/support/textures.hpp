#pragma once

#include "materials/shader.hpp"

namespace smear {

/// A texture look-up of one place, written plainly, against which the renderer's own is checked.
namespace plain {

inline Texel mix_texels(const Texel& a, const Texel& b, float share) {
    return {lerp(a.color, b.color, share), a.alpha + (b.alpha - a.alpha) * share};
}

/// Where both are clear, they count alike.
inline Texel mix_by_alpha(const Texel& a, const Texel& b, float share) {
    const float alpha = a.alpha + (b.alpha - a.alpha) * share;
    return {lerp(a.color, b.color, a.alpha != b.alpha && alpha > 0 ? min(share * b.alpha / alpha, 1.0F) : share),
            alpha};
}

struct Neighbours {
    int first = 0;
    int second = 0;
    float share = 0;
};

/// `at` is within [0, size].
inline Neighbours neighbours_of(float at, int size, bool repeats) {
    const float below = std::floor(at - 0.5F);
    const int first = static_cast<int>(below), second = first + 1;
    return {first >= 0 ? min(first, size - 1)
            : repeats  ? size - 1
                       : 0,
            second < size ? second
            : repeats     ? 0
                          : size - 1,
            at - 0.5F - below};
}

template <auto mix>
Texel between_texels(const BitmapView& bitmap, Vec2f at, Vec2<bool> repeats, bool decode) {
    const Neighbours x = neighbours_of(at.x, bitmap.width, repeats.x),
                     y = neighbours_of(at.y, bitmap.height, repeats.y);
    const auto read = [&](const auto& codes) {
        const TexelReader texel(bitmap, codes, decode);
        return mix(mix(texel(x.first, y.first), texel(x.second, y.first), x.share),
                   mix(texel(x.first, y.second), texel(x.second, y.second), x.share), y.share);
    };
    return std::visit(read, bitmap.texels);
}

/// Within [0, 1].
inline float wrapped(float x, Wrap wrap) {
    if (!std::isfinite(x)) return 0;
    if (wrap == Wrap::repeat) return x - std::floor(x);
    return wrap == Wrap::clamp ? std::clamp(x, 0.0F, 1.0F) : abs(std::remainder(x, 2.0F));
}

template <auto mix>
Texel texture_at(const Texture& texture, Vec2f place, bool decode) {
    const BitmapView& bitmap = texture.bitmap->decoded();
    const float u = wrapped(place.x, texture.wrap.x), v = wrapped(place.y, texture.wrap.y);
    Vec2f at{u * static_cast<float>(bitmap.width), (1 - v) * static_cast<float>(bitmap.height)};
    if (texture.nearest)
        at = {min(std::floor(at.x), static_cast<float>(bitmap.width - 1)) + 0.5F,
              min(std::floor(at.y), static_cast<float>(bitmap.height - 1)) + 0.5F};
    Texel texel =
        between_texels<mix>(bitmap, at, {texture.wrap.x == Wrap::repeat, texture.wrap.y == Wrap::repeat}, decode);
    if (texture.opaque) texel.alpha = 1;
    return texel;
}

inline Texel color_at(const Texture& texture, Vec2f uv) {
    return texture.adjusted(texture.has_alpha() ? texture_at<mix_by_alpha>(texture, texture.place_of(uv), true)
                                                : texture_at<mix_texels>(texture, texture.place_of(uv), true));
}

inline Texel data_at(const Texture& texture, Vec2f uv) {
    return texture.adjusted(texture_at<mix_texels>(texture, texture.place_of(uv), false));
}

}  // namespace plain

// The renderer's own, at one place.

inline Texel color_at(const Texture& texture, Vec2f uv) {
    const Texel8 texel = TextureReader(ShadingPoints8::all(uv), ~Mask8{}).color_at(texture);
    return {lane_of(texel.color, 0), texel.alpha[0]};
}

inline Texel data_at(const Texture& texture, Vec2f uv) {
    const Texel8 texel = TextureReader(ShadingPoints8::all(uv), ~Mask8{}).data_at(texture);
    return {lane_of(texel.color, 0), texel.alpha[0]};
}

inline float opacity_at(const Material& material, Vec2f uv) {
    return Shader(material, ShadingPoints8::all(uv), ~Mask8{}).opacity(Rgb8::all(1.0F)).x[0];
}

}  // namespace smear
