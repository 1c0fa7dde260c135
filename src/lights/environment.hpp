#pragma once

#include <array>
#include <memory>
#include <optional>

#include "materials/texture.hpp"
#include "math/box.hpp"

namespace smear {

struct Sun {
    /// Toward the sun; of unit length.
    Vec3d direction{0, 1, 0};
    /// On a surface that faces it.
    Rgb irradiance;
    /// From 0 to 180.
    double diameter_degrees = 0.53;
};

/// The light that arrives from infinitely far away.
struct Environment {
    /// The radiance in every direction, or the factor on `map` if there is one.
    Rgb color;
    /// Latitude-longitude, with its centre along -Z and +X to the right of that.
    std::shared_ptr<const Bitmap> map;
    /// Turns the map about +Y.
    double rotate_degrees = 0;
    std::optional<Sun> sun;
};

/// A backdrop for camera rays that meet nothing. It lights nothing.
struct Skybox {
    Box3d box;
    /// +x, -x, +y, -y, +z, -z. The environment shows through a missing face.
    std::array<Texture, 6> faces;
};

}  // namespace smear
