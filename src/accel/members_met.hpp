#pragma once

#include "accel/bvh.hpp"
#include "accel/ray_tests.hpp"

namespace smear {

/// Traverses a BVH from `Bvh::over_members` with eight rays. Calls `visit` with each member's index and the mask of the
/// rays that hit its box within `distance`.
template <class Visit>
void for_each_hit_member(const Bvh& tree, Ref ref, const Box3f& box, const Slabs8& rays, Float8 distance, Mask8 active,
                         const Visit& visit) {
    active = active & rays.intersects(box, distance);
    if (!any(active)) return;
    if (kind_of(ref) != RefKind::node) return visit(payload_of(ref), active);
    const Node& node = tree.node(ref);
    for (int i = 0; i < node_width; ++i) {
        if (node.children[i] != no_ref)
            for_each_hit_member(tree, node.children[i], node.box(i), rays, distance, active, visit);
    }
}

}  // namespace smear
