#pragma once

#include <tbb/concurrent_vector.h>

#include <functional>
#include <span>

#include "accel/split.hpp"

namespace smear {

/// The output of the BVH builder. A ref of kind `node` is an index into `nodes`, and one of kind `triangles` into
/// `leaves`.
struct Topology {
    tbb::concurrent_vector<Node> nodes;
    /// Each leaf's range of items, as its first index and its count.
    tbb::concurrent_vector<std::pair<std::uint32_t, std::uint32_t>> leaves;
    Ref root = no_ref;
    Box3f bounds;
};

/// Whether items fit in one leaf, as any one item does.
using FitsLeaf = std::function<bool(std::span<const BuildItem>)>;

/// Builds an eight-wide BVH top-down with the binned SAH, in parallel, and reorders `items` to match. The result is the
/// same for any number of threads. A leaf holds up to `leaf_size` items, a power of two. If `fits_leaf` is given, it
/// decides what is a leaf, and `leaf_size` only enters the SAH cost.
Topology build_topology(std::span<BuildItem> items, std::uint32_t leaf_size, const FitsLeaf& fits_leaf = {});

}  // namespace smear
