#include "image/bitmap.hpp"

#include "image/color.hpp"

namespace smear {
namespace {

template <class Code>
float decoded(Code code, bool srgb) {
    if constexpr (std::is_same_v<Code, float>) {
        return code;
    } else {
        static constexpr float top = std::numeric_limits<Code>::max();
        if (!srgb) return static_cast<float>(code) / top;
        static const std::vector<float> linear = [] {
            std::vector<float> table(static_cast<std::size_t>(top) + 1);
            for (std::size_t i = 0; i < table.size(); ++i) table[i] = linear_from_srgb(static_cast<float>(i) / top);
            return table;
        }();
        return linear[code];
    }
}

}  // namespace

Texel texel_of(const Bitmap& bitmap, int x, int y, bool decode) {
    const int channels = bitmap.channels;
    const auto read = [&](const auto& texels) {
        const auto* codes = &texels[(static_cast<std::size_t>(y) * bitmap.width + x) * channels];
        const int step = channels < 3 ? 0 : 1;
        return Texel{{decoded(codes[0], decode), decoded(codes[step], decode), decoded(codes[2 * step], decode)},
                     channels % 2 == 0 ? decoded(codes[channels - 1], false) : 1};
    };
    return std::visit(read, bitmap.texels);
}

}  // namespace smear
