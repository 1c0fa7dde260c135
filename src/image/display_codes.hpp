#pragma once

#include <cstdint>
#include <vector>

#include "smear/image.hpp"

namespace smear {

/// Four codes of 8 or 16 bits for each pixel: colour and straight alpha, as `display` shows them. The image has R, G
/// and B.
template <class Code = std::uint8_t>
std::vector<Code> display_codes(const Image& image, const Display& display);

}  // namespace smear
