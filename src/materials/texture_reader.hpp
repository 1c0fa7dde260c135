#pragma once

#include "materials/footprint.hpp"
#include "materials/texture.hpp"

namespace smear {

/// Reads textures at eight points, as `Texture`'s functions of the same names do at one. Maps that lie alike share
/// their addresses, and maps in one bitmap their texels.
class TextureReader {
public:
    /// The other lanes read one corner of each map, which stays in cache.
    SMEAR_INLINE TextureReader(const Vec2<Float8>& uv, const Vec2<Float8>& second_uv, Mask8 lanes)
        : uv_{select(lanes, uv.x, 0.0F), select(lanes, uv.y, 0.0F)},
          second_uv_{select(lanes, second_uv.x, 0.0F), select(lanes, second_uv.y, 0.0F)} {}

    [[nodiscard]] Texel8 color_at(const Texture& texture) {
        return read(texture, texture.may_be_clear() ? Mixing::color_by_alpha : Mixing::color);
    }
    [[nodiscard]] Texel8 data_at(const Texture& texture) { return read(texture, Mixing::data); }
    /// How fast the first channel of `data_at` grows with u and with v, taken across one texel.
    [[nodiscard]] Vec2<Float8> slope_at(const Texture& texture) const;
    /// Starts to fetch the texels that another reader will want.
    void prefetch(const Texture& texture);

private:
    /// Sets `footprint_`, and says whether it was that of the last texture already.
    bool move_to(const Texture& texture);
    [[nodiscard]] Texel8 read(const Texture& texture, Mixing mixing);
    [[nodiscard]] Vec2<Float8> place_on(const Texture& texture) const;

    Vec2<Float8> uv_;
    Vec2<Float8> second_uv_;
    /// The last texture that was read, how, where, and what its bitmap gave.
    const Texture* last_ = nullptr;
    Mixing mixing_ = Mixing::data;
    Footprint8 footprint_;
    Texel8 texel_;
};

}  // namespace smear
