#pragma once

#include <string_view>

#include "image/bitmap.hpp"

namespace smear {

/// Reads a luminaire's profile in the format of IES LM-63, as a grey image of candelas. Its x is the horizontal angle
/// from 0 to 360 degrees, and its rows run from straight down at the top to straight up. Throws an `InputError` that
/// starts with `name`.
Bitmap read_ies(std::string_view text, std::string_view name);

}  // namespace smear
