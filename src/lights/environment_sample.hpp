#pragma once

#include "math/wide.hpp"

namespace smear {

/// The radiance from one direction, and the solid-angle pdf of sampling that direction.
struct EnvironmentSample {
    Vec3x8 direction;
    Rgb8 radiance;
    Float8 pdf;
    /// A sample of an environment map defers its texture look-up, since most samples are discarded or occluded. This
    /// estimates the factor that is missing from `radiance`.
    Float8 left_out = 1.0F;
};

}  // namespace smear
