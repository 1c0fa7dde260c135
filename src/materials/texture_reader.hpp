#pragma once

#include "materials/footprint.hpp"
#include "materials/texture.hpp"

namespace smear {

/// Reads textures at eight points, as `Texture`'s functions of the same names do at one. Maps that lie alike share
/// their addresses, and maps in one bitmap their texels.
class TextureReader {
public:
    /// Both must outlive the reader.
    TextureReader(const Vec2<Float8>& uv, const Vec2<Float8>& second_uv) : uv_(uv), second_uv_(second_uv) {}

    [[nodiscard]] Texel8 color_at(const Texture& texture) {
        return read(texture, texture.may_be_clear() ? Mixing::color_by_alpha : Mixing::color);
    }
    [[nodiscard]] Texel8 data_at(const Texture& texture) { return read(texture, Mixing::data); }
    /// How fast the first channel of `data_at` grows with u and with v, taken across one texel.
    [[nodiscard]] Vec2<Float8> slope_at(const Texture& texture) const;

private:
    [[nodiscard]] Texel8 read(const Texture& texture, Mixing mixing);
    [[nodiscard]] Vec2<Float8> place_on(const Texture& texture) const;

    const Vec2<Float8>& uv_;
    const Vec2<Float8>& second_uv_;
    /// The last texture that was read, how, where, and what its bitmap gave.
    const Texture* last_ = nullptr;
    Mixing mixing_ = Mixing::data;
    Footprint8 footprint_;
    Texel8 texel_;
};

}  // namespace smear
