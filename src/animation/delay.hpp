#pragma once

#include "animation/drive.hpp"

namespace smear {

/// The same drive, that many seconds later. The two share one motion.
Drive delayed(const Drive& drive, double seconds);

}  // namespace smear
