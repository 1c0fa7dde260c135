#pragma once

#include <cstdint>
#include <vector>

#include "smear/image.hpp"

namespace smear {

/// Four bytes for each pixel: sRGB and straight alpha, as `display` shows them. The image has R, G and B.
std::vector<std::uint8_t> display_codes(const Image& image, const Display& display);

}  // namespace smear
