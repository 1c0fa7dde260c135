#pragma once

#include <vector>

#include "compile/frame.hpp"

namespace smear {

/// Where in the picture there may be something that all of a pixel's first samples miss: a streak, a speck, a small
/// light, or a mirror that could show one. The boxes' x and y are in half heights right and up from the centre.
/// `pixel` is a pixel's size in those units.
std::vector<Box3d> undersampled_regions(const Frame& frame, double pixel);

}  // namespace smear
