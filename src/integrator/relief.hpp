#pragma once

#include "geometry/placement.hpp"
#include "materials/body.hpp"
#include "materials/texture.hpp"

namespace smear {

/// How UV space lies on a surface at one point, for the maps that tilt its normal. All normals are in world space,
/// outward and of unit length. Where the UVs give no directions, a map tilts nothing.
class Relief {
public:
    /// `triangle` and `local` are as for `Body::uv_at`, and `normal` is the one before any map.
    Relief(const Body& body, std::uint32_t triangle, const Vec3f& local, const Transform1& pose, const Vec3f& normal);

    /// The normal that a map in tangent space gives, with its tilt scaled by `strength`.
    [[nodiscard]] Vec3f mapped(const Texture& normals, Vec2f uv, float strength) const;
    /// Adds to the slope of `tilted` that of a height map which rises by `height` from black to white (Blinn 1978).
    [[nodiscard]] Vec3f bumped(const Vec3f& tilted, const Texture& heights, Vec2f uv, float height) const;

private:
    Vec3f normal_;
    /// How far the point moves for a step of `step_` in u, and in v. That is 0 if the UVs have no area.
    Vec3f along_u_, along_v_;
    float step_ = 1;
};

}  // namespace smear
