#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "math/vec.hpp"

namespace smear {

/// A texture file's texels at their own bit depth, interleaved, row by row from the top left.
struct Bitmap {
    int width = 0;
    int height = 0;
    /// 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA. Alpha is straight, and floats are finite and not negative.
    int channels = 0;
    std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>, std::vector<float>> texels;
};

struct Texel {
    Rgb color;
    float alpha = 1;
};

/// One texel. `decode` takes integer colours through the sRGB curve.
Texel texel_of(const Bitmap& bitmap, int x, int y, bool decode);

}  // namespace smear
