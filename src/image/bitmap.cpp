#include "image/bitmap.hpp"

#include "image/color.hpp"

namespace smear {

template <class Code>
const float* srgb_table() {
    static const std::vector<float> linear = [] {
        constexpr float top = std::numeric_limits<Code>::max();
        std::vector<float> table(static_cast<std::size_t>(top) + 1);
        for (std::size_t i = 0; i < table.size(); ++i) table[i] = linear_from_srgb(static_cast<float>(i) / top);
        return table;
    }();
    return linear.data();
}

template const float* srgb_table<std::uint8_t>();
template const float* srgb_table<std::uint16_t>();

Texel texel_of(const BitmapView& bitmap, int x, int y, bool decode) {
    return std::visit([&](const auto& codes) { return TexelReader(bitmap, codes, decode)(x, y); }, bitmap.texels);
}

}  // namespace smear
