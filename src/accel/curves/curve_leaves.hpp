#pragma once

#include "accel/curves/curve_block.hpp"

namespace smear {

/// Sorts all primitives into leaves of near neighbours, by a k-d tree. Nearly all leaves are full, which keeps the BVH
/// over them small. The result is the same for any number of threads.
std::vector<CurveIndices> group_into_leaves(const Curves& curves, const PosedCurves& posed);

}  // namespace smear
