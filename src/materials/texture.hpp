#pragma once

#include <memory>

#include "image/bitmap.hpp"
#include "math/vec.hpp"

namespace smear {

/// Between the four texels around (x, y), counted in texels from the top left corner. Each axis repeats or clamps.
Texel bilinear_texel(const Bitmap& bitmap, Vec2f at, Vec2<bool> repeats, bool decode);

/// A bitmap laid over UV space: repeating, bilinear, with v = 0 at the bottom.
struct Texture {
    /// Null for no texture.
    std::shared_ptr<const Bitmap> bitmap;
    /// The bitmap is read at uv * scale + offset.
    Vec2f scale{1, 1};
    Vec2f offset{0, 0};

    explicit operator bool() const { return bitmap != nullptr; }
    [[nodiscard]] bool has_alpha() const { return bitmap && bitmap->channels % 2 == 0; }

    /// Integer texels are decoded as sRGB.
    [[nodiscard]] Texel color_at(Vec2f uv) const;
    /// Integer texels are linear.
    [[nodiscard]] Texel data_at(Vec2f uv) const;
};

}  // namespace smear
