#pragma once

#include <memory>

#include "image/bitmap.hpp"

namespace smear {

/// The environment map of a photographer's studio, for a camera that looks along -Z. A matte surface that faces the
/// camera shows about its own colour.
std::shared_ptr<const Bitmap> studio_sky();

}  // namespace smear
