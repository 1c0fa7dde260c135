#pragma once

#include <vector>

#include "accel/bvh.hpp"
#include "accel/rays.hpp"

namespace smear {

/// The few baked triangles that are as large as the scene around them, such as floors and walls. Most rays would reach
/// them in a BVH, so they are kept out of it and tested by brute force, eight rays at a time. Many rays then need no
/// traversal at all.
class LargeTriangles {
public:
    LargeTriangles() = default;
    LargeTriangles(std::size_t count, const Bvh::TriangleAt& triangle);

    /// The indices of the triangles that were chosen, ascending.
    [[nodiscard]] std::vector<std::uint32_t> primitives() const;
    [[nodiscard]] const Box3f& bounds() const { return bounds_; }

    /// Initialises the hits of all `rays`, each to one of these triangles or to a miss.
    template <Query query>
    void intersect(const RayBatch& rays, float farthest, HitBatch& hits) const;

private:
    struct Triangle {
        /// Indices into `vertices_`.
        Corners corners;
        Vec3f normal;
        std::uint32_t primitive = 0;
        /// It has the same first vertex and normal as the triangle before, as in a quad, so the plane distance is
        /// reused.
        bool shares_plane = false;
    };

    std::vector<Triangle> triangles_;
    /// Without duplicates, so that a shared vertex is projected once.
    std::vector<Vec3f> vertices_;
    Box3f bounds_;
};

}  // namespace smear
