#pragma once

#include <cmath>
#include <cstdint>

#include "math/vec.hpp"
#include "smear/image.hpp"

namespace smear {

/// The sRGB decoding curve (IEC 61966-2-1), carried on above 1.
inline float linear_from_srgb(float encoded) {
    return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

inline float srgb_from_linear(float linear) {
    return linear <= 0.0031308F ? linear * 12.92F : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

/// Rec.709 luminance.
inline float luminance(const Rgb& color) { return dot(color, Rgb{0.2126F, 0.7152F, 0.0722F}); }

/// Exposes and tone-maps straight (not premultiplied) colour. The result is still linear, and not clipped.
Rgb apply_display(const Rgb& color, const Display& display);

/// The nearest 8-bit sRGB code, clipped; 0 for NaN.
std::uint8_t srgb_code(float linear);

}  // namespace smear
