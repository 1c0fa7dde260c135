#pragma once

#include "accel/curves/curve_leaf.hpp"
#include "accel/deformation/skin_leaf.hpp"
#include "accel/sphere_leaf.hpp"
#include "accel/triangle_leaf.hpp"

namespace smear {

template <Leaf... Types>
struct LeafTypes {
    /// Calls `intersect` of the type that has that kind, if there is one.
    template <Query query, class... Arguments>
    SMEAR_INLINE static void intersect(RefKind kind, Arguments&... arguments) {
        static_cast<void>(((kind == Types::kind && (Types::template intersect<query>(arguments...), true)) || ...));
    }
};

/// Every leaf intersector. Both traversals dispatch through this list.
using Leaves = LeafTypes<TriangleLeaf, SphereLeaf, SkinLeaf, CurveLeaf>;

}  // namespace smear
