#pragma once

#include <tbb/concurrent_vector.h>

#include <functional>
#include <span>

#include "accel/split.hpp"

namespace smear {

/// The shape of a tree. A ref of kind `node` is an index into `nodes`, and one of kind `triangles` into `leaves`.
struct Topology {
    tbb::concurrent_vector<Node> nodes;
    /// Runs of items, as the first and their count.
    tbb::concurrent_vector<std::pair<std::uint32_t, std::uint32_t>> leaves;
    Ref root = no_ref;
    Box3f bounds;
};

/// Whether items fit in one leaf, as any one item does.
using FitsLeaf = std::function<bool(std::span<const BuildItem>)>;

/// Builds an eight-wide tree by the surface area heuristic, in parallel, and reorders `items` to match.
/// The shape is the same for any number of threads. A leaf holds up to `leaf_size` items, a power of two. Given
/// `fits_leaf`, that decides, and the size is only the usual one.
Topology build_topology(std::span<BuildItem> items, std::uint32_t leaf_size, const FitsLeaf& fits_leaf = {});

}  // namespace smear
