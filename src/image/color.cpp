#include "image/color.hpp"

#include <array>

#include "image/view_transform.hpp"

namespace smear {
namespace {

/// The Khronos PBR Neutral tone mapper, from its published equations.
Rgb neutral_tone(Rgb color) {
    constexpr float fresnel = 0.04F, knee = 0.8F - fresnel, desaturation = 0.15F;
    const float darkest = min_of(color);
    color -= Rgb::all(darkest < 2 * fresnel ? darkest - darkest * darkest / (4 * fresnel) : fresnel);
    const float peak = max_of(color);
    if (peak < knee) return color;
    const float new_peak = 1 - square(1 - knee) / (peak + 1 - 2 * knee);
    return lerp(Rgb::all(new_peak), color * (new_peak / peak), 1 / (desaturation * (peak - new_peak) + 1));
}

/// Troy Sobotka's AgX, in the form of Benjamin Wrensch's "Minimal AgX Implementation" (2023): the primaries are moved
/// inward, each one's stops go through an S-curve, fitted by a polynomial, and the primaries are moved back.
Rgb agx_tone(const Rgb& color) {
    using Rows = std::array<Rgb, 3>;
    constexpr Rows inset{{{0.84247906F, 0.07843360F, 0.07922375F},
                          {0.04232824F, 0.87846864F, 0.07916613F},
                          {0.04237565F, 0.07843360F, 0.87914297F}}};
    constexpr Rows outset{{{1.19687901F, -0.09802088F, -0.09902974F},
                           {-0.05289685F, 1.15190313F, -0.09896118F},
                           {-0.05297164F, -0.09804345F, 1.15107367F}}};
    // From 10 stops below a grey of 0.18 to 6.5 above it.
    constexpr float lowest_stop = -12.47393F, highest_stop = 4.026069F, display_gamma = 2.2F;
    const auto curve = [&](const Rgb& row) {
        const float stop = std::log2(max(dot(row, color), std::exp2(lowest_stop)));
        const float x = (min(stop, highest_stop) - lowest_stop) / (highest_stop - lowest_stop);
        float sum = 0;
        for (const float term : {15.5F, -40.14F, 31.96F, -6.868F, 0.4298F, 0.1191F, -0.00232F}) sum = sum * x + term;
        return sum;
    };
    const Rgb curved{curve(inset[0]), curve(inset[1]), curve(inset[2])};
    const auto linear = [&](const Rgb& row) { return std::pow(max(dot(row, curved), 0.0F), display_gamma); };
    return {linear(outset[0]), linear(outset[1]), linear(outset[2])};
}

}  // namespace

Rgb apply_display(const Rgb& color, const Display& display) {
    constexpr float brightest = 1e30F;
    const Rgb exposed = min_each(color * static_cast<float>(std::exp2(display.exposure_stops)), Rgb::all(brightest));
    if (display.view_transform) {
        const auto [red, green, blue] = display.view_transform->apply(exposed);
        return {linear_from_srgb(red), linear_from_srgb(green), linear_from_srgb(blue)};
    }
    if (display.tone_map == ToneMap::reinhard) return exposed / (exposed + Rgb::all(1));
    if (display.tone_map == ToneMap::agx) return agx_tone(exposed);
    return display.tone_map == ToneMap::neutral ? neutral_tone(exposed) : exposed;
}

std::uint8_t srgb_code(float linear) {
    return linear > 0 ? static_cast<std::uint8_t>(std::lround(srgb_from_linear(min(linear, 1.0F)) * 255)) : 0;
}

}  // namespace smear
