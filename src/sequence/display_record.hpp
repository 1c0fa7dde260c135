#pragma once

#include "smear/image.hpp"

namespace smear {

/// Writes how an image is to be shown into its metadata, so that it can be finished without its scene.
void record_display(const Display& display, Image& image);
/// What that wrote. Throws `InputError` if it is missing or damaged.
Display recorded_display(const Image& image);

}  // namespace smear
