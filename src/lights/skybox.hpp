#pragma once

#include <array>

#include "materials/texture.hpp"
#include "math/box.hpp"

namespace smear {

/// A backdrop for camera rays that miss the scene. It lights nothing.
struct Skybox {
    Box3d box;
    /// +x, -x, +y, -y, +z, -z. The environment shows through a missing face.
    std::array<Texture, 6> faces;
};

/// The texel where a ray from `origin` exits the box. It is transparent if the ray misses or the face is missing.
Texel skybox_texel(const Skybox& skybox, const Vec3d& origin, const Vec3d& direction);

}  // namespace smear
