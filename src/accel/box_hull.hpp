#pragma once

#include <vector>

#include "accel/bvh.hpp"

namespace smear {

/// Past this, the square of a coordinate is no float.
inline constexpr float farthest_traced = 1e18F;

/// Boxes that between them hold a shape, so that its bounds stay tight however it is turned.
class BoxHull {
public:
    /// The unit sphere.
    BoxHull() = default;
    explicit BoxHull(std::span<const Box3f> boxes);
    /// The boxes that lie `depth` levels below the root of a mesh's tree.
    BoxHull(const Bvh& tree, int depth);

    /// How far the shape reaches from its own origin.
    [[nodiscard]] float radius() const { return radius_; }
    /// In world space. Empty if the shape is absent: scaled to nothing, or beyond what floats can trace.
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
