#include "materials/texture_reader.hpp"

namespace smear {
namespace {

bool lie_alike(const Texture& a, const Texture& b) {
    return a.bitmap->width == b.bitmap->width && a.bitmap->height == b.bitmap->height && a.scale == b.scale &&
           a.offset == b.offset && a.skew == b.skew && a.wrap == b.wrap && a.on_second_uvs == b.on_second_uvs &&
           a.nearest == b.nearest;
}

SMEAR_INLINE Texel8 adjusted_lanes(const Texture& texture, const Texel8& texel) {
    const Float8 alpha = texture.opaque ? 1.0F : texel.alpha;
    const Rgb8 color =
        channel_of(texel.color, alpha, texture.channel) * broadcast(texture.gain) + broadcast(texture.bias);
    return {max_each(color, Rgb8::all(0.0F)), alpha};
}

}  // namespace

Vec2<Float8> TextureReader::place_on(const Texture& texture) const {
    return texture.place_of(texture.on_second_uvs ? at_.second_uv : at_.uv);
}

Float8 TextureReader::texels_across(const Texture& texture) const {
    const float stretch = abs(texture.scale.x * texture.scale.y - texture.skew.x * texture.skew.y);
    return at_.ray_width *
           sqrt(stretch * static_cast<float>(texture.bitmap->width) * static_cast<float>(texture.bitmap->height));
}

SMEAR_INLINE bool TextureReader::move_to(const Texture& texture) {
    const bool is_alike = last_ != nullptr && lie_alike(*last_, texture);
    if (!is_alike) taps_ = taps_on(texture, place_on(texture));
    return is_alike;
}

void TextureReader::prefetch(const Texture& texture) {
    if (!move_to(texture) || last_->bitmap != texture.bitmap) prefetch_texels(*texture.bitmap, taps_);
    last_ = &texture;
}

Texel8 TextureReader::read(const Texture& texture, TexelFilter filter) {
    const bool is_alike = move_to(texture);
    if (!is_alike || last_->bitmap != texture.bitmap || filter_ != filter)
        texel_ = filter_texels(*texture.bitmap, taps_, filter);
    last_ = &texture;
    filter_ = filter;
    return adjusted_lanes(texture, texel_);
}

Vec2<Float8> TextureReader::slope_at(const Texture& texture) const {
    const Vec2<Float8> place = place_on(texture);
    const auto height_at = [&](float across, float up) {
        const BilinearTaps8 taps = taps_on<Float8>(texture, {place.x + across, place.y + up});
        return adjusted_lanes(texture, filter_texels(*texture.bitmap, taps, TexelFilter::data)).color.x;
    };
    const auto width = static_cast<float>(texture.bitmap->width), height = static_cast<float>(texture.bitmap->height);
    const Float8 across = (height_at(0.5F / width, 0) - height_at(-0.5F / width, 0)) * width,
                 up = (height_at(0, 0.5F / height) - height_at(0, -0.5F / height)) * height;
    return {across * texture.scale.x + up * texture.skew.y, up * texture.scale.y + across * texture.skew.x};
}

}  // namespace smear
