#pragma once

#include "animation/animated_value.hpp"

namespace smear {

/// The same animated value, that many seconds later. The two share one motion.
AnimatedValue delayed(const AnimatedValue& animated, double seconds);

}  // namespace smear
