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
    /// Its alpha is known to be 1 in every texel, as that of many a PNG is.
    bool is_solid = false;
};

struct Texel {
    Rgb color;
    float alpha = 1;
};

/// The linear value of each of an integer type's codes on the sRGB curve.
template <class Code>
const float* srgb_table();

/// Reads many texels of a bitmap whose type of code is known.
template <class Code>
class TexelReader {
public:
    TexelReader(const Bitmap& bitmap, const std::vector<Code>& codes, bool decode) : bitmap_(bitmap), codes_(codes) {
        if constexpr (std::is_integral_v<Code>) linear_ = decode ? srgb_table<Code>() : nullptr;
    }

    [[gnu::always_inline]] Texel operator()(int x, int y) const {
        const int channels = bitmap_.channels, step = channels < 3 ? 0 : 1;
        const Code* codes = &codes_[(static_cast<std::size_t>(y) * bitmap_.width + x) * channels];
        return {{value(codes[0], linear_), value(codes[step], linear_), value(codes[2 * step], linear_)},
                channels % 2 == 0 ? value(codes[channels - 1], nullptr) : 1};
    }

private:
    static float value(Code code, [[maybe_unused]] const float* linear) {
        if constexpr (std::is_integral_v<Code>) {
            return linear != nullptr ? linear[code] : static_cast<float>(code) / std::numeric_limits<Code>::max();
        } else {
            return code;
        }
    }

    const Bitmap& bitmap_;
    const std::vector<Code>& codes_;
    const float* linear_ = nullptr;
};

/// One texel. `decode` takes integer colours through the sRGB curve.
Texel texel_of(const Bitmap& bitmap, int x, int y, bool decode);

}  // namespace smear
