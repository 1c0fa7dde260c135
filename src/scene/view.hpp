#pragma once

#include "scene/rig.hpp"

namespace smear {

/// The camera's position and axes at one time.
struct View {
    Vec3d origin;
    Vec3d right;
    Vec3d up;
    Vec3d forward;
    /// Half the image's height on a plane one unit ahead, on any if it is orthographic, or in radians for a panorama.
    double half_height = 1;
    double aperture_radius = 0;
    double focus_distance = 1;
    double clip_start = 0;
    bool orthographic = false;
    double clip_end = max_magnitude;
    /// As `CameraSetup::shift`.
    Vec3d shift;
    Optics optics;

    friend bool operator==(const View&, const View&) = default;

    [[nodiscard]] double half_height_at(double depth) const { return orthographic ? half_height : depth * half_height; }

    /// Projects a point at `offset` from the camera. Returns its screen x and y, in half image heights from the image's
    /// centre, and its depth. In a panorama, depth is distance.
    [[nodiscard]] Vec3d project(const Vec3d& offset) const;
};

/// Finite even where an animated camera passes through its target or looks along `vup`.
View make_view(const CameraState& camera);

}  // namespace smear
