#pragma once

// Bilinear filtering: the one place that addresses and interpolates the texels of a bitmap.

#include "image/bitmap.hpp"
#include "math/wide.hpp"

namespace smear {

struct Texel8 {
    Rgb8 color;
    Float8 alpha;
};

// Scalar overloads, so that the templates below work for `float` as well as `Float8`.
inline float select(bool mask, float a, float b) { return mask ? a : b; }
inline std::uint32_t to_whole(float a) { return static_cast<std::uint32_t>(a); }
inline bool is_finite(float a) { return std::isfinite(a); }
using std::floor;

/// The four texel indices and the weights of a bilinear look-up, scalar or 8-wide. They are valid for any bitmap of the
/// same size.
template <class Float>
struct BilinearTaps {
    using Index = decltype(to_whole(Float{}));

    /// Row-major indices: upper left, upper right, lower left, lower right.
    std::array<Index, 4> texels;
    /// The interpolation weights of the right column and of the lower row.
    Float right;
    Float down;

    BilinearTaps() = default;
    /// `at` is counted in texels from the top left corner, and is within the bitmap or on its edge.
    SMEAR_INLINE BilinearTaps(const Bitmap& bitmap, Vec2<Float> at, Vec2<bool> repeats) {
        const auto neighbours = [](Float place, int size, bool wraps, Float& share) __attribute__((always_inline)) {
            const Float below = floor(place - 0.5F), last = static_cast<float>(size - 1), first = 0.0F;
            share = place - 0.5F - below;
            return std::array{to_whole(select(below >= first, min(below, last), wraps ? last : first)),
                              to_whole(select(below < last, below + 1.0F, wraps ? first : last))};
        };
        const auto [left_x, right_x] = neighbours(at.x, bitmap.width, repeats.x, right);
        const auto [upper_y, lower_y] = neighbours(at.y, bitmap.height, repeats.y, down);
        const Index width = static_cast<std::uint32_t>(bitmap.width), upper = upper_y * width, lower = lower_y * width;
        texels = {upper + left_x, upper + right_x, lower + left_x, lower + right_x};
    }
};

using BilinearTaps8 = BilinearTaps<Float8>;

/// What is interpolated: raw values, sRGB-decoded colours, or sRGB-decoded colours weighted by alpha.
enum class TexelFilter { data, color, color_by_alpha };

Texel8 filter_texels(const Bitmap& bitmap, const BilinearTaps8& taps, TexelFilter filter);

/// A scalar bilinear look-up, with `at` as for `BilinearTaps`. Integer texels are decoded as sRGB.
Texel bilinear_texel(const Bitmap& bitmap, Vec2f at, Vec2<bool> repeats);

/// A scalar bilinear look-up in one channel of an 8-bit bitmap. The result is in [0, 255].
SMEAR_INLINE float filter_byte(const Bitmap& bitmap, int channel, const BilinearTaps<float>& taps) {
    const std::uint8_t* codes = std::get_if<std::vector<std::uint8_t>>(&bitmap.texels)->data() + channel;
    const auto code = [&](int k) { return codes[std::size_t{taps.texels[k]} * bitmap.channels]; };
    const std::uint8_t a = code(0), b = code(1), c = code(2), d = code(3);
    if (((a ^ b) | (a ^ c) | (a ^ d)) == 0) return a;
    const float upper = mul_add(static_cast<float>(b - a), taps.right, static_cast<float>(a)),
                lower = mul_add(static_cast<float>(d - c), taps.right, static_cast<float>(c));
    return mul_add(lower - upper, taps.down, upper);
}

/// Prefetches the texels of `taps`.
void prefetch_texels(const Bitmap& bitmap, const BilinearTaps8& taps);

}  // namespace smear
