#include "image/mip_map.hpp"

#include "base/cancel.hpp"
#include "math/simd.hpp"

namespace smear {
namespace {

/// The texels of a line that one texel of the next level covers, and their shares of it.
struct Cover {
    std::array<int, 3> texels;
    std::array<float, 3> shares;
};

std::vector<Cover> covers_of(int size) {
    std::vector<Cover> covers((size + 1) / 2);
    const double width = static_cast<double>(size) / static_cast<double>(covers.size());
    for (std::size_t i = 0; i < covers.size(); ++i) {
        const double start = static_cast<double>(i) * width;
        for (int k = 0; k < 3; ++k) {
            const int texel = static_cast<int>(start) + k;
            covers[i].texels[k] = min(texel, size - 1);
            covers[i].shares[k] =
                static_cast<float>(max(min(texel + 1.0, start + width) - max(texel + 0.0, start), 0.0) / width);
        }
    }
    return covers;
}

/// Colours and alphas, as floats.
struct Reduction {
    int width = 0;
    int height = 0;
    std::vector<Float4> texels;
};

/// `read(x, y)` gives a texel of the level before.
template <class Read>
Reduction reduce(int width, int height, const Read& read) {
    const std::vector<Cover> across = covers_of(width), down = covers_of(height);
    Reduction next{static_cast<int>(across.size()), static_cast<int>(down.size())};
    next.texels.reserve(across.size() * down.size());
    std::vector<Float4> line(width);
    for (const Cover& rows : down) {
        throw_if_cancelled();
        std::ranges::fill(line, Float4{});
        for (int k = 0; k < 3; ++k) {
            for (int x = 0; rows.shares[k] > 0 && x < width; ++x) line[x] += read(x, rows.texels[k]) * rows.shares[k];
        }
        for (const auto& [texels, shares] : across)
            next.texels.push_back(line[texels[0]] * shares[0] + line[texels[1]] * shares[1] +
                                  line[texels[2]] * shares[2]);
    }
    return next;
}

/// Clear texels weigh a little, so that where all are clear their colour is kept.
float weight_of(float alpha, bool by_alpha) { return by_alpha ? alpha + 0x1p-20F : 1; }

template <class Stored>
void append(const Reduction& level, int channels, bool by_alpha, std::vector<Stored>& codes) {
    const auto code = [](float value) {
        if constexpr (std::is_same_v<Stored, Half>) {
            return Half::from(value);
        } else {
            return value;
        }
    };
    codes.resize(codes.size() + level.texels.size() * channels);
    Stored* next = &codes[codes.size() - level.texels.size() * channels];
    for (const Float4 texel : level.texels) {
        const Float4 straight = by_alpha ? texel / weight_of(texel[3], true) : texel;
        for (int c = 0; c < (channels < 3 ? 1 : 3); ++c) *next++ = code(straight[c]);
        if (channels % 2 == 0) *next++ = code(texel[3]);
    }
}

template <class Code>
Bitmap all_levels(const BitmapView& bitmap, std::span<const Code> source, TexelFilter filter,
                  std::span<MipMap::Level> levels) {
    const bool by_alpha = filter == TexelFilter::color_by_alpha;
    Reduction level =
        reduce(bitmap.width, bitmap.height,
               [by_alpha, reader = TexelReader(bitmap, source, filter != TexelFilter::data)](int x, int y) {
                   const auto [color, alpha] = reader(x, y);
                   const Rgb weighted = color * weight_of(alpha, by_alpha);
                   return Float4{weighted.x, weighted.y, weighted.z, alpha};
               });
    std::vector<std::conditional_t<std::is_same_v<Code, float>, float, Half>> codes;
    codes.reserve((level.texels.size() * 4 / 3 + level.width + level.height + levels.size()) * bitmap.channels);
    for (MipMap::Level& place : levels.subspan(1)) {
        place = {static_cast<float>(level.width), static_cast<float>(level.height),
                 static_cast<std::uint32_t>(codes.size() / bitmap.channels)};
        append(level, bitmap.channels, by_alpha, codes);
        level = reduce(level.width, level.height,
                       [&](int x, int y) { return level.texels[std::size_t{1} * y * level.width + x]; });
    }
    const auto count = static_cast<int>(codes.size() / bitmap.channels);
    return {count, 1, bitmap.channels, std::move(codes), bitmap.is_solid};
}

}  // namespace

MipMap::MipMap(const BitmapView& bitmap, TexelFilter filter)
    : stored_(std::visit([&](auto codes) { return all_levels(bitmap, codes, filter, levels_); }, bitmap.texels)) {}

}  // namespace smear
