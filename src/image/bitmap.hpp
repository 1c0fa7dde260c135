#pragma once

#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "image/half.hpp"
#include "math/vec.hpp"

namespace smear {

/// A texture file's texels at their own bit depth, interleaved, row by row from the top left.
struct Bitmap {
    int width = 0;
    int height = 0;
    /// 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA. Alpha is straight, and floats are finite and not negative.
    int channels = 0;
    std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>, std::vector<float>, std::vector<Half>> texels;
    /// Its alpha is known to be 1 in every texel, as that of many a PNG is.
    bool is_solid = false;
};

/// A `Bitmap` whose texels lie elsewhere.
struct BitmapView {
    int width = 0;
    int height = 0;
    int channels = 0;
    std::variant<std::span<const std::uint8_t>, std::span<const std::uint16_t>, std::span<const float>,
                 std::span<const Half>>
        texels;
    bool is_solid = false;

    BitmapView() = default;
    BitmapView(const Bitmap& bitmap)
        : width(bitmap.width), height(bitmap.height), channels(bitmap.channels), is_solid(bitmap.is_solid) {
        std::visit([this](const auto& codes) { texels = std::span(codes); }, bitmap.texels);
    }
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
    TexelReader(const BitmapView& bitmap, std::span<const Code> codes, bool decode)
        : codes_(codes), width_(bitmap.width), channels_(bitmap.channels) {
        if constexpr (std::is_integral_v<Code>) linear_ = decode ? srgb_table<Code>() : nullptr;
    }

    [[gnu::always_inline]] Texel operator()(int x, int y) const {
        const int channels = channels_, step = channels < 3 ? 0 : 1;
        const Code* codes = &codes_[(static_cast<std::size_t>(y) * width_ + x) * channels];
        return {{value(codes[0], linear_), value(codes[step], linear_), value(codes[2 * step], linear_)},
                channels % 2 == 0 ? value(codes[channels - 1], nullptr) : 1};
    }

private:
    static float value(Code code, [[maybe_unused]] const float* linear) {
        if constexpr (std::is_integral_v<Code>) {
            return linear != nullptr ? linear[code] : static_cast<float>(code) / std::numeric_limits<Code>::max();
        } else {
            return static_cast<float>(code);
        }
    }

    std::span<const Code> codes_;
    int width_;
    int channels_;
    const float* linear_ = nullptr;
};

/// One texel. `decode` takes integer colours through the sRGB curve.
Texel texel_of(const BitmapView& bitmap, int x, int y, bool decode);

}  // namespace smear
