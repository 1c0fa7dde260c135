#pragma once

#include "modeling/subdivider.hpp"
#include "scene/scene.hpp"

namespace smear {

/// How large a pixel is around a mesh, wherever the camera comes nearest in the whole shot. One dicing then serves all
/// frames, so nothing pops.
class DicingViews {
public:
    /// The `objects` share the mesh `shape`.
    DicingViews(const Scene& scene, std::span<const std::uint32_t> objects, const Mesh& shape);

    [[nodiscard]] EdgeTarget target(double pixels) const;
    [[nodiscard]] std::uint64_t digest() const;

private:
    /// In the space that the first object is in at first.
    struct Eye {
        Vec3d origin;
        Vec3d forward;
        /// Of the widest angle from `forward` that is in the picture.
        double cosine;
        /// A pixel's size is `anywhere` plus `per_distance` times the distance, which counts as at least `nearest`.
        double anywhere;
        double per_distance;
        double nearest;

        friend bool operator==(const Eye&, const Eye&) = default;
        [[nodiscard]] double pixel_at(const Vec3d& point) const;
    };

    Affine from_positions_;
    std::vector<Eye> eyes_;
};

}  // namespace smear
