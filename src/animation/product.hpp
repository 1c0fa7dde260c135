#pragma once

#include "animation/animated_value.hpp"

namespace smear {

/// Multiplies each component of `animated` by the scalar `factor`. It is not valid for Euler angles.
AnimatedValue product(const AnimatedValue& animated, const AnimatedValue& factor);

}  // namespace smear
