#pragma once

// `bilinear_texel`, for eight places in one bitmap.

#include "image/bitmap.hpp"
#include "math/wide.hpp"

namespace smear {

struct Texel8 {
    Rgb8 color;
    Float8 alpha;
};

/// The four texels around each of eight places. It serves any bitmap of one size.
struct Footprint8 {
    /// Counted row by row: the upper left and right, and then the lower.
    std::array<Uint8, 4> texels;
    /// The shares of those on the right, and of the lower.
    Float8 right;
    Float8 down;

    Footprint8() = default;
    /// `at` is counted in texels from the top left corner, and is within the bitmap or on its edge.
    SMEAR_INLINE Footprint8(const Bitmap& bitmap, Vec2<Float8> at, Vec2<bool> repeats) {
        const auto neighbours = [](Float8 place, int size, bool wraps, Float8& share) __attribute__((always_inline)) {
            const Float8 below = floor(place - 0.5F), last = static_cast<float>(size - 1);
            share = place - 0.5F - below;
            return std::array{to_whole(select(below >= 0.0F, min(below, last), wraps ? last : 0.0F)),
                              to_whole(select(below < last, below + 1.0F, wraps ? 0.0F : last))};
        };
        const auto [left_x, right_x] = neighbours(at.x, bitmap.width, repeats.x, right);
        const auto [upper_y, lower_y] = neighbours(at.y, bitmap.height, repeats.y, down);
        const Uint8 width = static_cast<std::uint32_t>(bitmap.width), upper = upper_y * width, lower = lower_y * width;
        texels = {upper + left_x, upper + right_x, lower + left_x, lower + right_x};
    }
};

/// How texels are mixed: as they are stored, after the sRGB curve, or after it and each by its alpha.
enum class Mixing { data, color, color_by_alpha };

Texel8 filter_texels(const Bitmap& bitmap, const Footprint8& footprint, Mixing mixing);

/// Asks for those texels to be brought into cache, and does not wait.
void prefetch_texels(const Bitmap& bitmap, const Footprint8& footprint);

}  // namespace smear
