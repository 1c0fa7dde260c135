#pragma once

#include "denoise/grid.hpp"

namespace smear {

/// A pixel's alpha, and its colour for that alpha, stay within those that were traced within this many pixels.
inline constexpr int rim_radius = 3;

/// A pixel that is mostly clear. Colour and alpha are filtered apart, and where both are small, the ratio of their
/// errors could be any colour at all.
struct RimPixel {
    std::size_t pixel = 0;
    /// The range of the straight colours around it.
    Rgb low;
    Rgb high;

    /// One channel of its premultiplied colour.
    [[nodiscard]] float bounded(int channel, float light, float alpha) const {
        return min(max(light, low[channel] * alpha), high[channel] * alpha);
    }
};

/// Of a noisy picture, whose `light` is premultiplied.
std::vector<RimPixel> find_rim(const Grid<Rgb>& light, const Grid<float>& alpha);

}  // namespace smear
