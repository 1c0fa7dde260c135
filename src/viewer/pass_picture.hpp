#pragma once

#include "scene/passes.hpp"
#include "smear/image.hpp"

namespace smear {

/// Whether `pass_picture` can draw it.
bool is_drawable(const Pass& pass);

/// R, G and B that show a pass of `image` to the eye.
Image pass_picture(const Image& image, const Pass& pass);

}  // namespace smear
