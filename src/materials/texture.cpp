#include "materials/texture.hpp"

namespace smear {
namespace {

Texel mix_texels(const Texel& a, const Texel& b, float share) {
    return {lerp(a.color, b.color, share), a.alpha + (b.alpha - a.alpha) * share};
}

struct Neighbours {
    int first = 0;
    int second = 0;
    float share = 0;
};

/// `at` is within [0, size].
Neighbours neighbours_of(float at, int size, bool repeats) {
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

Texel texture_at(const Texture& texture, Vec2f uv, bool decode) {
    const auto wrapped = [](float x) { return std::isfinite(x) ? x - std::floor(x) : 0; };
    const Bitmap& bitmap = *texture.bitmap;
    const float u = wrapped(uv.x * texture.scale.x + texture.offset.x),
                v = wrapped(uv.y * texture.scale.y + texture.offset.y);
    return bilinear_texel(bitmap, {u * static_cast<float>(bitmap.width), (1 - v) * static_cast<float>(bitmap.height)},
                          {true, true}, decode);
}

}  // namespace

Texel bilinear_texel(const Bitmap& bitmap, Vec2f at, Vec2<bool> repeats, bool decode) {
    const Neighbours x = neighbours_of(at.x, bitmap.width, repeats.x),
                     y = neighbours_of(at.y, bitmap.height, repeats.y);
    const auto row = [&](int line) {
        return mix_texels(texel_of(bitmap, x.first, line, decode), texel_of(bitmap, x.second, line, decode), x.share);
    };
    return mix_texels(row(y.first), row(y.second), y.share);
}

Texel Texture::color_at(Vec2f uv) const { return texture_at(*this, uv, true); }
Texel Texture::data_at(Vec2f uv) const { return texture_at(*this, uv, false); }

}  // namespace smear
