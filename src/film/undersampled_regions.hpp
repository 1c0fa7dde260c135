#pragma once

#include <vector>

#include "compile/frame.hpp"

namespace smear {

/// The screen regions where all of a pixel's first samples may miss something. The boxes' x and y are in half image
/// heights, right and up from the centre.
struct UndersampledRegions {
    /// A small light or a tiny object crosses these, and may be of any brightness.
    std::vector<Box3d> specks;
    /// These may hold a motion streak, a flash, a wisp of a medium, or a mirror that shows a small
    /// light.
    std::vector<Box3d> doubtful;
};

/// `pixel` is a pixel's size, in the units of the boxes.
UndersampledRegions undersampled_regions(const Frame& frame, double pixel);

}  // namespace smear
