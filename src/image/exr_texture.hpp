#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "image/bitmap.hpp"

namespace smear {

/// The picture that an EXR file shows: its colour over its display window, in Rec.709.
/// Warnings, and the `InputError` that it may throw, start with `name`.
/// If it `keeps_halves`, half floats that need no conversion stay as they are.
Bitmap decode_exr_texture(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings,
                          bool keeps_halves = false);

/// Its size and channels, with no texels.
Bitmap exr_texture_shape(std::string_view bytes, const std::string& name);

}  // namespace smear
