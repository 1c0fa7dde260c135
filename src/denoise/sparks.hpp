#pragma once

#include "denoise/grid.hpp"

namespace smear {

/// One pixel's light and alpha from a small emitter, which bypass the denoiser.
struct Spark {
    std::size_t pixel = 0;
    Rgb light;
    float alpha = 0;
};

/// Subtracts from an image the emission, `glow`, that stands out from the emission around it. The denoiser would take
/// that for noise, and no motion vector can follow it. Broad emission stays, since its blurred edges have noise to
/// remove.
std::vector<Spark> take_sparks(const Grid<Rgb>& glow, Grid<Rgb>& light, Grid<float>& alpha);

}  // namespace smear
