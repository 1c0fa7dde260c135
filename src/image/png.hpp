#pragma once

#include <map>
#include <string>
#include <string_view>

#include "smear/image.hpp"

namespace smear {

bool is_png(std::string_view bytes);

/// The text chunks of a PNG file. Throws an `InputError` that starts with `name` unless every chunk is whole.
std::map<std::string, std::string> read_png_text(std::string_view bytes, const std::string& name);

/// 8-bit sRGB with straight alpha, and nothing but the pixels, as for a web page. The image has R, G and B.
std::string encode_png(const Image& image, const Display& display = {});

/// The same pixels for a file that is kept: tagged with the display's signal, and with the metadata as text chunks.
std::string encode_tagged_png(const Image& image, const Display& display = {}, bool has_16_bits = false);

}  // namespace smear
