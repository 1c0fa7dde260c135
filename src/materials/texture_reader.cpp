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

SMEAR_INLINE Mask8 TextureReader::nearest_lanes(const Texture& texture, TexelFilter filter) const {
    // A clear texel's colour must not show.
    if (!at_.is_indirect || texture.on_second_uvs || filter == TexelFilter::color_by_alpha) return {};
    constexpr float least_texels = 16;
    const auto& [across, up] = at_.footprint;
    const Vec2f size = size_of<float>(*texture.bitmap);
    const float texels_per_area =
        (texture.scale.x * texture.scale.y - texture.skew.x * texture.skew.y) * size.x * size.y;
    return ~lanes_ | (at_.is_diffused & (abs((across.x * up.y - across.y * up.x) * texels_per_area) > least_texels));
}

Texel8 filter_reduced(const Texture& texture, const Vec2<Float8>& place, Uint8 level, TexelFilter filter,
                      Mask8 nearest) {
    const MipMap& map = texture.bitmap->mip_map(filter);
    const auto [width, height, first, unused] = gather_fours(&map.levels()[0].width, level << 2);
    const Vec2<Float8> at{wrap_coordinate(place.x, texture.wrap.x) * width,
                          (1.0F - wrap_coordinate(place.y, texture.wrap.y)) * height};
    return filter_texels(
        map.texels(),
        {{width, height}, at, {texture.wrap.x == Wrap::repeat, texture.wrap.y == Wrap::repeat}, bits_of(first)}, filter,
        nearest);
}

Texel8 TextureReader::color_at(const Texture& texture) {
    const TexelFilter filter = cheapest_filter(texture, TexelFilter::color_by_alpha);
    const auto in_texels = [&](const Vec2<Float8>& step) __attribute__((always_inline)) {
        const Vec2f size = size_of<float>(*texture.bitmap);
        return Vec2<Float8>{(step.x * texture.scale.x + step.y * texture.skew.x) * size.x,
                            (step.y * texture.scale.y + step.x * texture.skew.y) * size.y};
    };
    const Uint8 level =
        mip_level(*texture.bitmap, narrowness_of(in_texels(at_.footprint[0]), in_texels(at_.footprint[1])),
                  mask_of(at_.is_indirect ? all_lanes : 0));
    const Mask8 reduced = lanes_ & ~equal(level, 0U);
    if (texture.on_second_uvs || !any(reduced)) return read(texture, filter);
    const Texel8 texel = adjusted_lanes(
        texture, filter_reduced(texture, place_on(texture), level, filter, nearest_lanes(texture, filter)));
    return any(lanes_ & ~reduced) ? select_each(reduced, texel, read(texture, filter)) : texel;
}

SMEAR_INLINE bool TextureReader::move_to(const Texture& texture) {
    const bool is_alike = last_ != nullptr && lie_alike(*last_, texture);
    if (!is_alike) taps_ = taps_on(texture, place_on(texture));
    return is_alike;
}

void TextureReader::prefetch(const Texture& texture) {
    texture.bitmap->offer_to_decode();
    if (!texture.bitmap->is_decoded()) return;
    if (!move_to(texture) || last_->bitmap != texture.bitmap)
        prefetch_texels(texture.bitmap->decoded(), nearest_texel(taps_));
    last_ = &texture;
}

Texel8 TextureReader::read(const Texture& texture, TexelFilter filter) {
    const bool is_alike = move_to(texture);
    if (!is_alike || last_->bitmap != texture.bitmap || filter_ != filter)
        texel_ = filter_texels(texture.bitmap->decoded(), taps_, filter, nearest_lanes(texture, filter));
    last_ = &texture;
    filter_ = filter;
    return adjusted_lanes(texture, texel_);
}

Vec2<Float8> TextureReader::slope_at(const Texture& texture) const {
    const Vec2<Float8> place = place_on(texture);
    const auto height_at = [&](float across, float up) {
        const BilinearTaps8 taps = taps_on<Float8>(texture, {place.x + across, place.y + up});
        return adjusted_lanes(texture, filter_texels(texture.bitmap->decoded(), taps, TexelFilter::data)).color.x;
    };
    const auto width = static_cast<float>(texture.bitmap->width), height = static_cast<float>(texture.bitmap->height);
    const Float8 across = (height_at(0.5F / width, 0) - height_at(-0.5F / width, 0)) * width,
                 up = (height_at(0, 0.5F / height) - height_at(0, -0.5F / height)) * height;
    return {across * texture.scale.x + up * texture.skew.y, up * texture.scale.y + across * texture.skew.x};
}

}  // namespace smear
