#include "materials/texture_reader.hpp"

namespace smear {
namespace {

/// Within [0, 1].
SMEAR_INLINE Float8 wrapped_lanes(Float8 x, Wrap wrap) {
    x = select(is_finite(x), x, 0.0F);
    if (wrap == Wrap::repeat) return x - floor(x);
    return wrap == Wrap::clamp ? min(max(x, 0.0F), 1.0F)
                               : min(abs(mul_add(floor(mul_add(x, 0.5F, 0.5F)), -2.0F, x)), 1.0F);
}

SMEAR_INLINE Footprint8 footprint_on(const Texture& texture, const Vec2<Float8>& place) {
    const Bitmap& bitmap = *texture.bitmap;
    const auto width = static_cast<float>(bitmap.width), height = static_cast<float>(bitmap.height);
    Vec2<Float8> at{wrapped_lanes(place.x, texture.wrap.x) * width,
                    (1.0F - wrapped_lanes(place.y, texture.wrap.y)) * height};
    if (texture.nearest) at = {min(floor(at.x), width - 1) + 0.5F, min(floor(at.y), height - 1) + 0.5F};
    return {bitmap, at, {texture.wrap.x == Wrap::repeat, texture.wrap.y == Wrap::repeat}};
}

bool lie_alike(const Texture& a, const Texture& b) {
    return a.bitmap->width == b.bitmap->width && a.bitmap->height == b.bitmap->height && a.scale == b.scale &&
           a.offset == b.offset && a.skew == b.skew && a.wrap == b.wrap && a.on_second_uvs == b.on_second_uvs &&
           a.nearest == b.nearest;
}

SMEAR_INLINE Texel8 adjusted_lanes(const Texture& texture, const Texel8& texel) {
    const Float8 alpha = texture.opaque ? 1.0F : texel.alpha;
    const Rgb8 color = channel_of(texel.color, alpha, texture.channel) * spread(texture.gain) + spread(texture.bias);
    return {max_each(color, Rgb8::all(0.0F)), alpha};
}

}  // namespace

Vec2<Float8> TextureReader::place_on(const Texture& texture) const {
    return texture.place_of(texture.on_second_uvs ? second_uv_ : uv_);
}

SMEAR_INLINE bool TextureReader::move_to(const Texture& texture) {
    const bool is_alike = last_ != nullptr && lie_alike(*last_, texture);
    if (!is_alike) footprint_ = footprint_on(texture, place_on(texture));
    return is_alike;
}

void TextureReader::prefetch(const Texture& texture) {
    if (!move_to(texture) || last_->bitmap != texture.bitmap) prefetch_texels(*texture.bitmap, footprint_);
    last_ = &texture;
}

Texel8 TextureReader::read(const Texture& texture, Mixing mixing) {
    const bool is_alike = move_to(texture);
    if (!is_alike || last_->bitmap != texture.bitmap || mixing_ != mixing)
        texel_ = filter_texels(*texture.bitmap, footprint_, mixing);
    last_ = &texture;
    mixing_ = mixing;
    return adjusted_lanes(texture, texel_);
}

Vec2<Float8> TextureReader::slope_at(const Texture& texture) const {
    const Vec2<Float8> place = place_on(texture);
    const auto height_at = [&](float across, float up) {
        const Footprint8 footprint = footprint_on(texture, {place.x + across, place.y + up});
        return adjusted_lanes(texture, filter_texels(*texture.bitmap, footprint, Mixing::data)).color.x;
    };
    const auto width = static_cast<float>(texture.bitmap->width), height = static_cast<float>(texture.bitmap->height);
    const Float8 across = (height_at(0.5F / width, 0) - height_at(-0.5F / width, 0)) * width,
                 up = (height_at(0, 0.5F / height) - height_at(0, -0.5F / height)) * height;
    return {across * texture.scale.x + up * texture.skew.y, up * texture.scale.y + across * texture.skew.x};
}

}  // namespace smear
