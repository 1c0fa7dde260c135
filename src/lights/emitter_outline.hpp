#pragma once

#include "math/wide.hpp"

namespace smear {

/// Approximate bounding spheres and emission cones of eight emitters.
struct EmitterOutline {
    Vec3x8 center;
    Float8 radius;
    /// The lanes whose emitter shines only into a cone narrower than a hemisphere. The cone is widened to allow for the
    /// emitter's size and for rounding.
    Mask8 has_cone{};
    Vec3x8 apex{};
    Vec3x8 axis{};
    /// The tangent of the cone's half angle.
    Float8 tangent{};
};

}  // namespace smear
