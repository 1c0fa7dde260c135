#pragma once

#include "math/wide.hpp"

namespace smear {

/// Light from one direction, and the density for each unit of solid angle with which that direction is sampled.
struct SkyLight {
    Vec3x8 direction;
    Rgb8 radiance;
    Float8 pdf;
};

}  // namespace smear
