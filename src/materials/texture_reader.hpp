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
    const auto [width, height] = size_of<Float>(*texture.bitmap);
    Vec2<Float> at{wrap_coordinate(place.x, texture.wrap.x) * width,
                   (1.0F - wrap_coordinate(place.y, texture.wrap.y)) * height};
    if (texture.nearest) at = {min(floor(at.x), width - 1.0F) + 0.5F, min(floor(at.y), height - 1.0F) + 0.5F};
    return {{width, height}, at, {texture.wrap.x == Wrap::repeat, texture.wrap.y == Wrap::repeat}};
}

/// `filter`, or plain colours where weighting them by alpha would change nothing.
SMEAR_INLINE TexelFilter cheapest_filter(const Texture& texture, TexelFilter filter) {
    return filter == TexelFilter::color_by_alpha && (texture.opaque || texture.bitmap->decoded().is_solid)
               ? TexelFilter::color
               : filter;
}

/// The level of the mip-map for a ray's footprint, whose texels are 0.3 to 0.6 times as wide as that is narrow. Samples
/// do the rest of the filtering, so the picture is as sharp as it is without.
SMEAR_INLINE Uint8 mip_level(const TextureBitmap& bitmap, Float8 narrowness, Mask8 is_indirect) {
    // A cone knows nothing of lenses and curved mirrors, which magnify.
    constexpr float indirect_share = 0.25F, least_indirect_side = 256;
    const float coarsest = static_cast<float>(max(bitmap.width, bitmap.height)) / least_indirect_side;
    Float8 texels = max(narrowness * 0.85F, 0.0F);
    texels = select(is_indirect, min(texels * indirect_share, coarsest), texels);
    return min((bits_of(max(texels, 1.0F)) >> 23) - 127U, MipMap::level_count - 1);
}

/// A look-up in levels of the texture's mip-map. The lanes at level 0 are not valid.
Texel8 filter_reduced(const Texture& texture, const Vec2<Float8>& place, Uint8 level, TexelFilter filter,
                      Mask8 nearest = {});

/// The texture coordinates of eight look-ups.
struct TexturePoints8 {
    Vec2<Float8> uv;
    Vec2<Float8> second_uv;
    /// The ray's footprint: how `uv` changes across its ray cone, in two directions at right angles. They are 0 for a
    /// point sample.
    std::array<Vec2<Float8>, 2> footprint{};
    /// The ray is not the camera's.
    bool is_indirect = false;
    /// The lanes whose paths have had a rough bounce, and so show no picture. Where the footprint of such a ray covers
    /// many texels, it reads only the nearest, which has the same mean.
    Mask8 is_diffused{};
};

/// The texture look-up, at eight points. Consecutive reads reuse the bilinear taps if the textures have the same size
/// and mapping, and the filtered texels too if they have the same bitmap and filter.
class TextureReader {
public:
    /// Lanes outside `lanes` read at UV (0, 0), which stays in cache.
    SMEAR_INLINE TextureReader(const TexturePoints8& at, Mask8 lanes)
        : at_{{select(lanes, at.uv.x, 0.0F), select(lanes, at.uv.y, 0.0F)},
              {select(lanes, at.second_uv.x, 0.0F), select(lanes, at.second_uv.y, 0.0F)},
              at.footprint,
              at.is_indirect,
              at.is_diffused},
          lanes_(lanes) {}

    /// Integer texels are decoded as sRGB. Texels are weighted by alpha, so that transparent ones do not bleed colour.
    /// Colour is the one kind of map whose mean looks as its texels do together, so only this reads mip-maps.
    [[nodiscard]] Texel8 color_at(const Texture& texture);
    /// Integer texels are linear.
    [[nodiscard]] Texel8 data_at(const Texture& texture) { return read(texture, TexelFilter::data); }
    /// The derivatives of the first channel of `data_at` by u and v, from central differences over one texel.
    [[nodiscard]] Vec2<Float8> slope_at(const Texture& texture) const;
    /// Prefetches the texels that a later reader will need.
    void prefetch(const Texture& texture);

private:
    /// Sets `taps_` for `texture`. Returns true if those of the last texture could be reused.
    bool move_to(const Texture& texture);
    [[nodiscard]] Texel8 read(const Texture& texture, TexelFilter filter);
    [[nodiscard]] Vec2<Float8> place_on(const Texture& texture) const;
    /// The lanes that need no interpolation.
    [[nodiscard]] Mask8 nearest_lanes(const Texture& texture, TexelFilter filter) const;

    TexturePoints8 at_;
    Mask8 lanes_;
    /// The last look-up: its texture, filter, taps and filtered texel.
    const Texture* last_ = nullptr;
    TexelFilter filter_ = TexelFilter::data;
    BilinearTaps8 taps_;
    Texel8 texel_;
};

}  // namespace smear
