#include "image/color.hpp"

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

}  // namespace

Rgb apply_display(const Rgb& color, const Display& display) {
    constexpr float brightest = 1e30F;
    const Rgb exposed = min_each(color * static_cast<float>(std::exp2(display.exposure_stops)), Rgb::all(brightest));
    if (display.tone_map == ToneMap::reinhard) return exposed / (exposed + Rgb::all(1));
    return display.tone_map == ToneMap::neutral ? neutral_tone(exposed) : exposed;
}

std::uint8_t srgb_code(float linear) {
    return linear > 0 ? static_cast<std::uint8_t>(std::lround(srgb_from_linear(min(linear, 1.0F)) * 255)) : 0;
}

}  // namespace smear
