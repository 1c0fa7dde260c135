#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "image/bitmap.hpp"

namespace smear {

/// The picture that an EXR file shows: its colour over its display window, in Rec.709.
/// Warnings, and the `InputError` that it may throw, start with `name`.
Bitmap decode_exr_texture(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings);

}  // namespace smear
