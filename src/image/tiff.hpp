#pragma once

#include <string>
#include <string_view>

#include "image/bitmap.hpp"

namespace smear {

bool is_tiff(std::string_view bytes);

/// The size and channels of its first image, without texels. Both throw an `InputError` that starts with `name`.
Bitmap tiff_shape(std::string_view bytes, const std::string& name);
Bitmap decode_tiff(std::string_view bytes, const std::string& name);

}  // namespace smear
