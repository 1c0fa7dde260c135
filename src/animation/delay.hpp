#pragma once

#include "animation/animated_value.hpp"

namespace smear {

/// The same drive, that many seconds later. The two share one motion.
AnimatedValue delayed(const AnimatedValue& animated, double seconds);

}  // namespace smear
