#pragma once

// Bilinear filtering: the one place that addresses and interpolates the texels of a bitmap.

#include <optional>

#include "image/mip_map.hpp"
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
    /// `at` is counted in texels from the top left corner, and is within `size` or on its edge. `start` is the index
    /// of the first texel.
    SMEAR_INLINE BilinearTaps(const Vec2<Float>& size, Vec2<Float> at, Vec2<bool> repeats, Index start = 0U) {
        const auto neighbours = [](Float place, Float count, bool wraps, Float& share) __attribute__((always_inline)) {
            const Float below = floor(place - 0.5F), last = count - 1.0F, first = 0.0F;
            share = place - 0.5F - below;
            return std::array{to_whole(select(below >= first, min(below, last), wraps ? last : first)),
                              to_whole(select(below < last, below + 1.0F, wraps ? first : last))};
        };
        const auto [left_x, right_x] = neighbours(at.x, size.x, repeats.x, right);
        const auto [upper_y, lower_y] = neighbours(at.y, size.y, repeats.y, down);
        const Index width = to_whole(size.x), upper = upper_y * width + start, lower = lower_y * width + start;
        texels = {upper + left_x, upper + right_x, lower + left_x, lower + right_x};
    }
};

using BilinearTaps8 = BilinearTaps<Float8>;

/// The index of the tap with the most weight.
SMEAR_INLINE Uint8 nearest_texel(const BilinearTaps8& taps) {
    const Mask8 right = taps.right >= 0.5F;
    return select(taps.down >= 0.5F, select(right, taps.texels[3], taps.texels[2]),
                  select(right, taps.texels[1], taps.texels[0]));
}

/// The width and height of any kind of bitmap.
template <class Float, class Sized>
SMEAR_INLINE Vec2<Float> size_of(const Sized& bitmap) {
    return {static_cast<float>(bitmap.width), static_cast<float>(bitmap.height)};
}

Texel8 filter_texels(const BitmapView& bitmap, const BilinearTaps8& taps, TexelFilter filter);
/// The same, but the `nearest` lanes take their nearest texel alone. That is much quicker if all do.
Texel8 filter_texels(const BitmapView& bitmap, const BilinearTaps8& taps, TexelFilter filter, Mask8 nearest);

/// A scalar bilinear look-up, with `at` as for `BilinearTaps`. Integer texels are decoded as sRGB.
Texel bilinear_texel(const BitmapView& bitmap, Vec2f at, Vec2<bool> repeats);

/// Scalar look-ups in one channel of an 8-bit bitmap, which must outlive it.
class ByteChannel {
public:
    ByteChannel() = default;
    ByteChannel(const BitmapView& bitmap, int channel)
        : codes_(std::get<std::span<const std::uint8_t>>(bitmap.texels).data() + channel),
          right_(bitmap.channels),
          down_(right_ * bitmap.width),
          size_{static_cast<float>(bitmap.width), static_cast<float>(bitmap.height)} {}

    /// The result is in [0, 255].
    [[nodiscard]] float filter(const BilinearTaps<float>& taps) const {
        const auto code = [&](int k) { return static_cast<float>(codes_[taps.texels[k] * right_]); };
        const float upper = mul_add(code(1) - code(0), taps.right, code(0)),
                    lower = mul_add(code(3) - code(2), taps.right, code(2));
        return mul_add(lower - upper, taps.down, upper);
    }

    /// The value of the four taps around `at`, if they are equal and none needs wrapping. `at` runs from 0 to 1, from
    /// the top left corner.
    SMEAR_INLINE std::optional<std::uint8_t> uniform_code(Vec2f at) const {
        const float x = at.x * size_.x - 0.5F, y = at.y * size_.y - 0.5F;
        if (!(x >= 0 && x < size_.x - 1 && y >= 0 && y < size_.y - 1)) return std::nullopt;
        const std::uint8_t* taps =
            codes_ + static_cast<std::ptrdiff_t>(y) * down_ + static_cast<std::ptrdiff_t>(x) * right_;
        const std::uint8_t code = taps[0];
        const bool is_uniform = ((code ^ taps[right_]) | (code ^ taps[down_]) | (code ^ taps[down_ + right_])) == 0;
        return is_uniform ? std::optional(code) : std::nullopt;
    }

private:
    /// The first texel's value, and the strides to its neighbours'.
    const std::uint8_t* codes_ = nullptr;
    std::ptrdiff_t right_ = 0;
    std::ptrdiff_t down_ = 0;
    Vec2f size_;
};

/// Prefetches the texels of `taps`.
void prefetch_texels(const BitmapView& bitmap, const BilinearTaps8& taps);
void prefetch_texels(const BitmapView& bitmap, Uint8 texels);

}  // namespace smear
