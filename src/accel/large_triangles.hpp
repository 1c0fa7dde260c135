#pragma once

#include <vector>

#include "accel/bvh.hpp"
#include "accel/rays.hpp"

namespace smear {

/// The few baked triangles that are as large as the scene around them, such as floors and walls. Most rays would reach
/// them in a tree, so they are kept out of it and met by eight rays at a time. Many rays then need no tree at all.
class LargeTriangles {
public:
    LargeTriangles() = default;
    LargeTriangles(std::size_t count, const Bvh::TriangleAt& triangle);

    /// Those that it took, in order.
    [[nodiscard]] std::vector<std::uint32_t> primitives() const;
    [[nodiscard]] const Box3f& bounds() const { return bounds_; }

    /// Sets the hits of all `rays`, to these triangles or to none.
    template <Query query>
    void meet(const RayBatch& rays, float farthest, HitBatch& hits) const;

private:
    struct Triangle {
        /// Among `vertices_`.
        Corners corners;
        Vec3f normal;
        std::uint32_t primitive = 0;
        /// It has the very plane of the one before, as the halves of a wall do.
        bool shares_plane = false;
    };

    std::vector<Triangle> triangles_;
    /// Each once, since walls share most of theirs.
    std::vector<Vec3f> vertices_;
    Box3f bounds_;
};

}  // namespace smear
