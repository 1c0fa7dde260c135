#pragma once

#include <tuple>
#include <vector>

#include "scene/scene.hpp"

namespace smear {

/// Where a frame's coordinates are measured from, since floats are coarse far from there.
struct Origin {
    Vec3d point;
    /// Rays may stray this far from the point and still resolve what the camera sees.
    double reach = infinity;

    friend bool operator==(const Origin&, const Origin&) = default;
};

/// Puts the origin near the smallest thing that the camera sees. It stays on a coarse grid, so that it seldom changes,
/// and is (0, 0, 0) for most scenes.
class OriginChooser {
public:
    /// `scene` must outlive the chooser.
    explicit OriginChooser(const Scene& scene);

    [[nodiscard]] Origin at(double time) const;

private:
    struct Subject {
        /// Its nearest point to the camera.
        Vec3d point;
        /// Half the height of the view there.
        double view = infinity;
    };

    [[nodiscard]] Subject subject_at(double time) const;

    const Scene& scene_;
    /// Of the objects that are looked at: the node, the box in its space, and whether it is a sphere.
    std::vector<std::tuple<NodeId, Box3d, bool>> boxes_;
    double cell_ = infinity;
};

}  // namespace smear
