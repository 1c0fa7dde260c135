#pragma once

#include "accel/bvh.hpp"
#include "accel/ray_tests.hpp"

namespace smear {

/// For a tree over members: calls `visit` with each one's number, and those of eight rays that meet its box within
/// `distance`.
template <class Visit>
void for_each_met(const Bvh& tree, Ref ref, const Box3f& box, const Slabs8& rays, Float8 distance, Mask8 active,
                  const Visit& visit) {
    active = active & rays.meets(box, distance);
    if (!any(active)) return;
    if (kind_of(ref) != RefKind::node) return visit(payload_of(ref), active);
    const Node& node = tree.node(ref);
    for (int i = 0; i < node_width; ++i) {
        if (node.children[i] != no_ref)
            for_each_met(tree, node.children[i], node.box(i), rays, distance, active, visit);
    }
}

}  // namespace smear
