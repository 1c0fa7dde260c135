#include "accel/nodes.hpp"

#include <bit>

namespace smear {

void Node::order_children() {
    const auto centers = [&](int axis) {
        return Float8::load(&planes[2 * axis]) + Float8::load(&planes[2 * axis + 1]);
    };
    order = {};
    for (unsigned octant = 0; octant < 4; ++octant) {
        const Float8 along = centers(0) * ((octant & 1) != 0 ? -1.0F : 1.0F) +
                             centers(1) * ((octant & 2) != 0 ? -1.0F : 1.0F) + centers(2);
        // The centre of an unused child is NaN.
        const Float8 depth = max(along, -infinity_f);
        for (unsigned child = 0; child < node_width; ++child) {
            const Float8 own = depth[static_cast<int>(child)];
            const int farther =
                std::popcount(lanes_of(depth > own) | (lanes_of(equal(depth, own)) & ((1U << child) - 1)));
            order[farther] |= child << 3 * octant;
            order[node_width - 1 - farther] |= child << 3 * (7 - octant);
        }
    }
}

}  // namespace smear
