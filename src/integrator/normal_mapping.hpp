#pragma once

#include "integrator/surfaces.hpp"
#include "materials/texture_reader.hpp"

namespace smear {

/// Eight points, for the maps that tilt their normals. All normals are in world space, outward and of unit length.
/// Where the UVs give no directions, a map tilts nothing.
struct NormalMapping8 {
    const SurfaceInteraction8& surface;
    /// Null if all are in world space.
    const Transform8* placement;
    /// Before any map.
    const Vec3x8& normal;
    TextureReader& reader;

    /// The normal that a map in tangent space gives, with its tilt scaled by `strength`.
    [[nodiscard]] Vec3x8 mapped(const Texture& normals, float strength) const;
    /// Adds to the slope of `tilted` that of a height map which rises by `height` from black to white (Blinn 1978).
    [[nodiscard]] Vec3x8 bumped(const Vec3x8& tilted, const Texture& heights, Float8 height) const;
};

}  // namespace smear
