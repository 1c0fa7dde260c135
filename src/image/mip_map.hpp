#pragma once

#include <array>

#include "image/stored_bitmap.hpp"

namespace smear {

/// What is interpolated: raw values, sRGB-decoded colours, or sRGB-decoded colours weighted by alpha.
enum class TexelFilter { data, color, color_by_alpha };

/// The reductions of a bitmap (Williams 1983), from level 1 on. Each has half the width and height of the one before,
/// rounded up, and its texels are the exact means of the areas that they cover. They are linear halves or floats.
class MipMap {
public:
    /// One SIMD gather reads all of it.
    struct Level {
        float width = 1;
        float height = 1;
        /// The index of its first texel.
        std::uint32_t first = 0;
        std::uint32_t unused = 0;
    };
    static constexpr std::uint32_t level_count = 16;

    MipMap(const BitmapView& bitmap, TexelFilter filter);

    /// Those past the level of one texel are that level too.
    [[nodiscard]] const std::array<Level, level_count>& levels() const { return levels_; }
    /// All levels, as one row.
    [[nodiscard]] const BitmapView& texels() const { return stored_.view(); }

private:
    std::array<Level, level_count> levels_;
    StoredBitmap stored_;
};

}  // namespace smear
