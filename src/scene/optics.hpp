#pragma once

#include <optional>

namespace smear {

/// A projection that can see more than half of the sphere of directions.
struct Panorama {
    /// Of a fisheye's image, the radius at an angle t from the axis is t if it is `equidistant`, and 2 sin(t / 2) if it
    /// is `equisolid`.
    enum class Kind { equirectangular, equidistant, equisolid };

    Kind kind = Kind::equirectangular;
    /// The image's height in degrees, at the scale that it has on the axis.
    double vfov = 180;
    /// The diameter of a fisheye's image circle, in degrees.
    double fov = 360;

    friend bool operator==(const Panorama&, const Panorama&) = default;
};

/// What is fixed for all time about a camera.
struct Optics {
    /// A pixel's width over its height.
    double pixel_aspect = 1;
    /// The aperture is a regular polygon with this many corners, or a disc for 0.
    int aperture_blades = 0;
    /// The direction of the first corner, in degrees counter-clockwise from the right.
    double aperture_rotation = 0;
    /// The aperture's height over its width.
    double aperture_ratio = 1;
    std::optional<Panorama> panorama;

    friend bool operator==(const Optics&, const Optics&) = default;
};

}  // namespace smear
