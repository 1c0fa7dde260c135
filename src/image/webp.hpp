#pragma once

#include <string>
#include <string_view>

#include "image/bitmap.hpp"

namespace smear {

bool is_webp(std::string_view bytes);

/// Its size and channels, without texels. Both throw an `InputError` that starts with `name`.
Bitmap webp_shape(std::string_view bytes, const std::string& name);
Bitmap decode_webp(std::string_view bytes, const std::string& name);

}  // namespace smear
