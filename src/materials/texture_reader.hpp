#pragma once

#include "materials/bilinear.hpp"
#include "materials/texture.hpp"

namespace smear {

/// Applies the wrap mode. The result is in [0, 1].
template <class Float>
SMEAR_INLINE Float wrap_coordinate(Float x, Wrap wrap) {
    const Float zero = 0.0F, one = 1.0F;
    x = select(is_finite(x), x, zero);
    if (wrap == Wrap::repeat) return x - floor(x);
    return wrap == Wrap::clamp ? min(max(x, zero), one)
                               : min(abs(mul_add(floor(mul_add(x, 0.5F, 0.5F)), -2.0F, x)), one);
}

/// `place` is from `Texture::place_of`.
template <class Float>
SMEAR_INLINE BilinearTaps<Float> taps_on(const Texture& texture, const Vec2<Float>& place) {
    const Bitmap& bitmap = *texture.bitmap;
    const Float width = static_cast<float>(bitmap.width), height = static_cast<float>(bitmap.height);
    Vec2<Float> at{wrap_coordinate(place.x, texture.wrap.x) * width,
                   (1.0F - wrap_coordinate(place.y, texture.wrap.y)) * height};
    if (texture.nearest) at = {min(floor(at.x), width - 1.0F) + 0.5F, min(floor(at.y), height - 1.0F) + 0.5F};
    return {bitmap, at, {texture.wrap.x == Wrap::repeat, texture.wrap.y == Wrap::repeat}};
}

/// The texture coordinates of eight look-ups.
struct TexturePoints8 {
    Vec2<Float8> uv;
    Vec2<Float8> second_uv;
    /// The ray's footprint: the width of its ray cone at the surface, in units of `uv`. It is 0 for a point sample.
    Float8 ray_width = 0.0F;
};

/// The texture look-up, at eight points. Consecutive reads reuse the bilinear taps if the textures have the same size
/// and mapping, and the filtered texels too if they have the same bitmap and filter.
class TextureReader {
public:
    /// Lanes outside `lanes` read at UV (0, 0), which stays in cache.
    SMEAR_INLINE TextureReader(const TexturePoints8& at, Mask8 lanes)
        : at_{{select(lanes, at.uv.x, 0.0F), select(lanes, at.uv.y, 0.0F)},
              {select(lanes, at.second_uv.x, 0.0F), select(lanes, at.second_uv.y, 0.0F)},
              at.ray_width} {}

    /// Integer texels are decoded as sRGB. Texels are weighted by alpha, so that transparent ones do not bleed colour.
    [[nodiscard]] Texel8 color_at(const Texture& texture) {
        return read(texture, texture.may_be_clear() ? TexelFilter::color_by_alpha : TexelFilter::color);
    }
    /// Integer texels are linear.
    [[nodiscard]] Texel8 data_at(const Texture& texture) { return read(texture, TexelFilter::data); }
    /// The derivatives of the first channel of `data_at` by u and v, from central differences over one texel.
    [[nodiscard]] Vec2<Float8> slope_at(const Texture& texture) const;
    /// The width of each ray footprint in texels. Bitmaps have no MIP levels, so look-ups do not depend on it.
    [[nodiscard]] Float8 texels_across(const Texture& texture) const;
    /// Prefetches the texels that a later reader will need.
    void prefetch(const Texture& texture);

private:
    /// Sets `taps_` for `texture`. Returns true if those of the last texture could be reused.
    bool move_to(const Texture& texture);
    [[nodiscard]] Texel8 read(const Texture& texture, TexelFilter filter);
    [[nodiscard]] Vec2<Float8> place_on(const Texture& texture) const;

    TexturePoints8 at_;
    /// The last look-up: its texture, filter, taps and filtered texel.
    const Texture* last_ = nullptr;
    TexelFilter filter_ = TexelFilter::data;
    BilinearTaps8 taps_;
    Texel8 texel_;
};

}  // namespace smear
