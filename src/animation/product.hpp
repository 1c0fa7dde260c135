#pragma once

#include "animation/animated_value.hpp"

namespace smear {

/// Each number of `animated` times the one number of `factor`. Not for angles that are a rotation.
AnimatedValue product(const AnimatedValue& animated, const AnimatedValue& factor);

}  // namespace smear
