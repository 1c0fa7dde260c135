#pragma once

#include <tuple>
#include <vector>

#include "scene/scene.hpp"

namespace smear {

/// The origin of render space. It is kept near what the camera sees, since floats lose precision far from it.
struct Origin {
    Vec3d point;
    /// Within this distance of `point`, floats are precise enough for what the camera sees.
    double reach = infinity;

    friend bool operator==(const Origin&, const Origin&) = default;
};

/// Puts the origin near the smallest object in view. It snaps to a coarse grid, so that it seldom changes, and is (0,
/// 0, 0) for most scenes.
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
    /// For each candidate object: its node, its bounds in that node's space, and whether it is a sphere.
    std::vector<std::tuple<NodeId, Box3d, bool>> boxes_;
    double cell_ = infinity;
};

}  // namespace smear
