#pragma once

#include <vector>

#include "compile/frame.hpp"

namespace smear {

/// Returns the screen regions where adaptive sampling must not stop, because all of a pixel's first samples may miss
/// something: a motion streak, a tiny object, a small light, or a mirror that could show one. The boxes' x and y are in
/// half image heights, right and up from the centre. `pixel` is a pixel's size in those units.
std::vector<Box3d> undersampled_regions(const Frame& frame, double pixel);

}  // namespace smear
