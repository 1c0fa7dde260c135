#pragma once

#include "math/wide.hpp"

namespace smear {

/// Roughly where eight lamps are, and where they shine.
struct EmitterOutline {
    Vec3x8 center;
    Float8 radius;
    /// Where a lamp shines only into a cone that is narrower than a half space. That is wide enough for all of the
    /// lamp, and for rounding.
    Mask8 has_cone{};
    Vec3x8 apex{};
    Vec3x8 axis{};
    /// Of its half angle.
    Float8 tangent{};
};

}  // namespace smear
