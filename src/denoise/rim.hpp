#pragma once

#include "denoise/grid.hpp"

namespace smear {

/// A pixel's alpha and unpremultiplied colour are clamped to the range of the noisy values within this radius.
inline constexpr int rim_radius = 3;

/// A partly transparent pixel. Colour and alpha are denoised separately, so where both are small, their ratio could be
/// any colour at all.
struct RimPixel {
    std::size_t pixel = 0;
    /// The range of the unpremultiplied colours around it.
    Rgb low;
    Rgb high;

    /// Clamps one channel of a premultiplied colour to that range.
    [[nodiscard]] float bounded(int channel, float light, float alpha) const {
        return min(max(light, low[channel] * alpha), high[channel] * alpha);
    }
};

/// Finds such pixels in a noisy image, whose `light` is premultiplied.
std::vector<RimPixel> find_rim(const Grid<Rgb>& light, const Grid<float>& alpha);

}  // namespace smear
