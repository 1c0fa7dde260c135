#pragma once

#include "scene/passes.hpp"
#include "smear/image.hpp"

namespace smear {

/// Whether `pass_picture` can draw it.
bool is_drawable(const Pass& pass);

/// Returns a false-colour RGB picture of one pass of `image`.
Image pass_picture(const Image& image, const Pass& pass);

}  // namespace smear
