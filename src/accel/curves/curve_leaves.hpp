#pragma once

#include "accel/curves/curve_block.hpp"

namespace smear {

/// By leaf.
struct CurveLeaves {
    std::vector<CurveIndices> indices;
    std::vector<SegmentParts> parts;
};

/// Sorts all primitives into leaves of near neighbours, by a k-d tree. Nearly all leaves are full, which keeps the BVH
/// over them small. The result is the same for any number of threads.
///
/// Where segments are much longer than the gaps between them, as in a dense head of hair, the leaves' boxes would
/// overlap many times over. Such segments enter in parts (early split clipping; Ernst and Greiner 2007), as long as
/// that adds at most `most_added` entries.
CurveLeaves group_into_leaves(const Curves& curves, const PosedCurves& posed, std::size_t most_added);

}  // namespace smear
