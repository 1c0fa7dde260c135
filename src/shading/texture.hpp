#pragma once

#include <memory>

#include "image/bitmap.hpp"
#include "math/vec.hpp"

namespace smear {

struct Texel {
    Rgb color;
    float alpha = 1;
};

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
