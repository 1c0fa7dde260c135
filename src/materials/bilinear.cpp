#include "materials/bilinear.hpp"

namespace smear {
namespace {

using Corners8 = std::array<Float8, 4>;

SMEAR_INLINE Float8 blend(Float8 a, Float8 b, Float8 share) { return mul_add(b - a, share, a); }

/// Bilinear weights: of the right texel in the upper row and in the lower row, and of the lower row.
struct BilinearWeights8 {
    Float8 upper;
    Float8 lower;
    Float8 down;

    SMEAR_INLINE Float8 operator()(const Corners8& c) const {
        return blend(blend(c[0], c[1], upper), blend(c[2], c[3], lower), down);
    }

    /// Reweights the texels by their alphas. A pair whose interpolated alpha is 0 keeps its plain weights.
    SMEAR_INLINE BilinearWeights8 by_alpha(const Corners8& alphas) const {
        const auto weighed = [](Float8 a, Float8 b, Float8 share) __attribute__((always_inline)) {
            const Float8 alpha = blend(a, b, share);
            return select(~equal(a, b) & (alpha > 0.0F), min(share * b / alpha, 1.0F), share);
        };
        return {weighed(alphas[0], alphas[1], upper), weighed(alphas[2], alphas[3], lower),
                weighed(blend(alphas[0], alphas[1], upper), blend(alphas[2], alphas[3], lower), down)};
    }
};

/// The weights of a look-up that takes one texel.
struct NearestWeights8 {
    SMEAR_INLINE Float8 operator()(const Corners8& c) const { return c[0]; }
    SMEAR_INLINE NearestWeights8 by_alpha(const Corners8& /*alphas*/) const { return *this; }
};

template <class Weights, class Value>
SMEAR_INLINE auto at_corners(const Value& value) {
    const auto first = value(0);
    if constexpr (std::is_same_v<Weights, NearestWeights8>) return std::array{first, first, first, first};
    return std::array{first, value(1), value(2), value(3)};
}

/// The four bytes from each offset on, without reading past the end.
SMEAR_INLINE Uint8 words_at(const void* bytes, std::size_t size, Uint8 offset) {
    std::uint32_t few = 0;
    if (size < sizeof few) {
        std::memcpy(&few, bytes, size);
        return Uint8(few) >> (offset << 3);
    }
    const Uint8 start = min(offset, static_cast<std::uint32_t>(size - sizeof few));
    return gather_words<1>(bytes, start) >> ((offset - start) << 3);
}

/// As `Half` does it, for the low sixteen bits.
SMEAR_INLINE Float8 from_halves(Uint8 words) {
    const Float8 normal = float_from_bits(((words & 0xFFFFU) << Half::shift) + Half::exponent_offset);
    return min(normal, mul_add(normal, 2.0F, -Half::least_normal));
}

template <class Code, class Weights>
SMEAR_INLINE Texel8 filter_codes(std::span<const Code> codes, std::uint32_t channels,
                                 const std::array<Uint8, 4>& texels, Weights shares, TexelFilter filter) {
    constexpr bool is_byte = sizeof(Code) == 1;
    // Each texel's offset or, for an 8-bit bitmap, its packed channels.
    const std::array<Uint8, 4> starts = at_corners<Weights>([&](int k) __attribute__((always_inline)) {
        const Uint8 start = texels[k] * channels;
        return is_byte ? words_at(codes.data(), codes.size(), start) : start;
    });
    // The first two channels of half floats, and the last two.
    std::array<std::array<Uint8, 4>, 2> pairs;
    for (std::uint32_t c = 0; std::is_same_v<Code, Half> && c < channels; c += 2) {
        pairs[c / 2] = at_corners<Weights>([&](int k) __attribute__((always_inline)) {
            return words_at(codes.data(), codes.size_bytes(), (starts[k] + c) << 1);
        });
    }
    const auto channel = [&](std::uint32_t c, [[maybe_unused]] const float* linear) __attribute__((always_inline)) {
        return at_corners<Weights>([&](int k) __attribute__((always_inline)) {
            if constexpr (std::is_integral_v<Code>) {
                const Uint8 word =
                    is_byte ? starts[k] >> 8 * c : words_at(codes.data(), 2 * codes.size(), (starts[k] + c) << 1);
                const Uint8 code = word & std::numeric_limits<Code>::max();
                return linear != nullptr ? gather(linear, code) : to_float(code);
            } else if constexpr (std::is_same_v<Code, Half>) {
                return from_halves(pairs[c / 2][k] >> 16 * (c % 2));
            } else {
                return gather(codes.data(), starts[k] + c);
            }
        });
    };
    const float* linear = nullptr;
    float top = 1;
    if constexpr (std::is_integral_v<Code>) {
        linear = filter != TexelFilter::data ? srgb_table<Code>() : nullptr;
        top = std::numeric_limits<Code>::max();
    }

    if constexpr (std::is_same_v<Code, float>) {
        // Float texels, as in environment maps, are loaded four floats at a time. An RGB texel is loaded with the float
        // that follows it, so the last texel must take the slow path.
        const Uint8 last = static_cast<std::uint32_t>(codes.size() - 3);
        if (channels == 4 ? filter != TexelFilter::color_by_alpha
                          : channels == 3 && !any(equal(starts[0], last) | equal(starts[1], last) |
                                                  equal(starts[2], last) | equal(starts[3], last))) {
            const auto t = at_corners<Weights>([&](int k) __attribute__((always_inline)) {
                return gather_fours(codes.data(), starts[k]);
            });
            const auto mixed = [&](int c) __attribute__((always_inline)) {
                return shares({t[0][c], t[1][c], t[2][c], t[3][c]});
            };
            return {{mixed(0), mixed(1), mixed(2)}, channels == 4 ? mixed(3) : 1.0F};
        }
    }
    Float8 alpha = 1.0F;
    if (channels % 2 == 0) {
        const Corners8 alphas = channel(channels - 1, nullptr);
        alpha = shares(alphas) / top;
        if (filter == TexelFilter::color_by_alpha) shares = shares.by_alpha(alphas);
    }
    const auto color = [&](std::uint32_t c) __attribute__((always_inline)) {
        const Float8 mixed = shares(channel(c, linear));
        return linear == nullptr && top != 1 ? mixed / top : mixed;
    };
    const Float8 red = color(0);
    return {channels < 3 ? Rgb8::all(red) : Rgb8{red, color(1), color(2)}, alpha};
}

template <class Code>
SMEAR_INLINE void prefetch_codes(std::span<const Code> codes, std::uint32_t channels, const BilinearTaps8& taps) {
    for (const Uint8 left : {taps.texels[0], taps.texels[2]}) {
        std::array<std::uint32_t, lane_count> starts;
        (left * channels).store(&starts);
#pragma GCC unroll 8
        for (const std::uint32_t start : starts) {
            prefetch_line(codes.data() + start);
            // Two texels of floats often span two cache lines.
            if constexpr (std::is_same_v<Code, float>)
                prefetch_line(codes.data() + min<std::size_t>(start + 2 * channels, codes.size()));
        }
    }
}

}  // namespace

Texel bilinear_texel(const BitmapView& bitmap, Vec2f at, Vec2<bool> repeats) {
    const Texel8 texel = filter_texels(bitmap, {size_of<Float8>(bitmap), {at.x, at.y}, repeats}, TexelFilter::color);
    return {lane_of(texel.color, 0), texel.alpha[0]};
}

void prefetch_texels(const BitmapView& bitmap, const BilinearTaps8& taps) {
    const auto channels = static_cast<std::uint32_t>(bitmap.channels);
    if (const auto* bytes = std::get_if<0>(&bitmap.texels)) prefetch_codes(*bytes, channels, taps);
    if (const auto* words = std::get_if<1>(&bitmap.texels)) prefetch_codes(*words, channels, taps);
    if (const auto* floats = std::get_if<2>(&bitmap.texels)) prefetch_codes(*floats, channels, taps);
    if (const auto* halves = std::get_if<3>(&bitmap.texels)) prefetch_codes(*halves, channels, taps);
}

Texel8 filter_texels(const BitmapView& bitmap, const BilinearTaps8& taps, TexelFilter filter) {
    const auto channels = static_cast<std::uint32_t>(bitmap.channels);
    return std::visit(
        [&](const auto& codes) {
            return filter_codes(codes, channels, taps.texels, BilinearWeights8{taps.right, taps.right, taps.down},
                                filter);
        },
        bitmap.texels);
}

Texel8 filter_texels(const BitmapView& bitmap, const BilinearTaps8& taps, TexelFilter filter, Mask8 nearest) {
    if (!any(nearest)) return filter_texels(bitmap, taps, filter);
    const Uint8 texel = nearest_texel(taps);
    if (any(~nearest)) {
        BilinearTaps8 mixed = taps;
        for (Uint8& tap : mixed.texels) tap = select(nearest, texel, tap);
        return filter_texels(bitmap, mixed, filter);
    }
    const auto channels = static_cast<std::uint32_t>(bitmap.channels);
    return std::visit(
        [&](const auto& codes) {
            return filter_codes(codes, channels, {texel, texel, texel, texel}, NearestWeights8{}, filter);
        },
        bitmap.texels);
}

void prefetch_texels(const BitmapView& bitmap, Uint8 texels) {
    const Uint8 starts = texels * static_cast<std::uint32_t>(bitmap.channels);
    std::visit(
        [&](const auto& codes) {
#pragma GCC unroll 8
            for (int lane = 0; lane < lane_count; ++lane) prefetch_line(codes.data() + starts[lane]);
        },
        bitmap.texels);
}

}  // namespace smear
