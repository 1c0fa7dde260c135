#pragma once

#include "math/wide.hpp"

namespace smear {

/// Light from one direction, and the density for each unit of solid angle with which that direction is sampled.
struct EnvironmentSample {
    Vec3x8 direction;
    Rgb8 radiance;
    Float8 pdf;
    /// A sample of a sky map leaves its texels out of `radiance`, since most samples are dropped or shadowed. This is
    /// about how bright they are.
    Float8 left_out = 1.0F;
};

}  // namespace smear
