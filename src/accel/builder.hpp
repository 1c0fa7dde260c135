#pragma once

#include <tbb/concurrent_vector.h>

#include <span>

#include "accel/nodes.hpp"

namespace smear {

/// A box to be placed in a tree, and what it stands for.
struct BuildItem {
    Float4 low;
    Float4 high;

    /// Left unset, so that a list of millions is first touched by the threads that fill it.
    BuildItem() {}  // NOLINT(modernize-use-equals-default)
    BuildItem(const Box3f& box, std::uint32_t id)
        : low{box.low.x, box.low.y, box.low.z, id_part(id >> 16)},
          high{box.high.x, box.high.y, box.high.z, id_part(id & 0xFFFF)} {}

    [[nodiscard]] std::uint32_t id() const {
        return static_cast<std::uint32_t>(low[3]) << 16 | static_cast<std::uint32_t>(high[3]);
    }

private:
    /// The id rides in the spare lanes as two plain numbers, since its bits could spell a slow denormal.
    static float id_part(std::uint32_t half) { return static_cast<float>(half); }
};

/// The shape of a tree. A ref of kind `node` is an index into `nodes`, and one of kind `triangles` into `leaves`.
struct Topology {
    tbb::concurrent_vector<Node> nodes;
    /// Runs of items, as the first and their count.
    tbb::concurrent_vector<std::pair<std::uint32_t, std::uint32_t>> leaves;
    Ref root = no_ref;
    Box3f bounds;
};

/// Builds an eight-wide tree by the surface area heuristic, in parallel, and reorders `items` to match.
/// The shape is the same for any number of threads. `leaf_size` is 1 or 8.
Topology build_topology(std::span<BuildItem> items, std::uint32_t leaf_size);

}  // namespace smear
