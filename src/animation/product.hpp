#pragma once

#include "animation/drive.hpp"

namespace smear {

/// Each number of `drive` times the one number of `factor`. Not for angles that are a rotation.
Drive product(const Drive& drive, const Drive& factor);

}  // namespace smear
