#pragma once

#include <vector>

#include "accel/bvh.hpp"

namespace smear {

/// The largest coordinate that is traced. The square of one much larger would overflow a float.
inline constexpr float farthest_traced = 1e18F;

/// A set of boxes whose union encloses a shape. It gives tighter world bounds under rotation than a single AABB does.
class BoxHull {
public:
    /// The unit sphere.
    BoxHull() = default;
    explicit BoxHull(std::span<const Box3f> boxes);
    /// The boxes that lie `depth` levels below the root of a BLAS.
    BoxHull(const Bvh& tree, int depth);

    /// The radius of a bounding sphere about the shape's origin.
    [[nodiscard]] float radius() const { return radius_; }
    /// The world-space AABB. Empty if the placement is not finite or reaches beyond `farthest_traced`.
    [[nodiscard]] Box3f bounds(const Placement16& placement) const;

private:
    struct Boxes {
        Vec3x8 center;
        Vec3x8 half_size;
    };

    std::vector<Boxes> boxes_;
    float radius_ = 1;
};

}  // namespace smear
