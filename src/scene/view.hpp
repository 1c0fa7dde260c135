#pragma once

#include "scene/rig.hpp"

namespace smear {

/// The camera's position and axes at one time.
struct View {
    Vec3d origin;
    Vec3d right;
    Vec3d up;
    Vec3d forward;
    /// Half the image's height on a plane one unit ahead.
    double half_height = 1;
    double aperture_radius = 0;
    double focus_distance = 1;

    friend bool operator==(const View&, const View&) = default;

    /// For a point at `offset` from the camera: how far right and up it shows, in half heights, and its depth.
    [[nodiscard]] Vec3d project(const Vec3d& offset) const {
        const double depth = dot(offset, forward);
        return {dot(offset, right) / (depth * half_height), dot(offset, up) / (depth * half_height), depth};
    }
};

/// Finite even where an animated camera passes through its target or looks along `vup`.
View make_view(const CameraState& camera);

}  // namespace smear
