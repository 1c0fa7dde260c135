#pragma once

#include "accel/deforming_shape.hpp"
#include "geometry/placement.hpp"
#include "materials/body.hpp"

namespace smear {

/// One point of a surface, for the maps that tilt its normal. All normals are in world space, outward and of unit
/// length. Where the UVs give no directions, a map tilts nothing.
struct Relief {
    const Body& body;
    /// As for `Body::coordinates_at`, and what that gives.
    std::uint32_t triangle;
    Vec3f local;
    SurfaceCoordinates at;
    Transform1 pose;
    /// Null unless the body deforms.
    const DeformedTriangle* deformed;
    /// Before any map.
    Vec3f normal;

    /// The normal that a map in tangent space gives, with its tilt scaled by `strength`.
    [[nodiscard]] Vec3f mapped(const Texture& normals, float strength) const;
    /// Adds to the slope of `tilted` that of a height map which rises by `height` from black to white (Blinn 1978).
    [[nodiscard]] Vec3f bumped(const Vec3f& tilted, const Texture& heights, float height) const;
};

}  // namespace smear
