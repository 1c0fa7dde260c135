#pragma once

#include "denoise/grid.hpp"

namespace smear {

/// What one pixel shows of a small glowing thing.
struct Spark {
    std::size_t pixel = 0;
    Rgb light;
    float alpha = 0;
};

/// Takes out of a picture the glow that stands out from the glow around it. A filter would take that for noise, and no
/// motion vector can follow it. Broad glow stays, since its blurred edges have noise to remove.
std::vector<Spark> take_sparks(const Grid<Rgb>& glow, Grid<Rgb>& light, Grid<float>& alpha);

}  // namespace smear
