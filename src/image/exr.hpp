#pragma once

#include <string>
#include <string_view>

#include "image/deep_image.hpp"
#include "smear/image.hpp"

namespace smear {

/// Has OpenEXR compress on that many threads. It holds for the whole process, so only a program may call it.
void set_exr_threads(int count);

bool is_exr(std::string_view bytes);
/// Throws an `InputError` that starts with `name`.
Image decode_exr(std::string_view bytes, const std::string& name);
std::string encode_exr(const Image& image, bool half);
/// With the metadata and placement of `flat`.
std::string encode_deep_exr(const DeepImage& deep, const Image& flat, bool half);

}  // namespace smear
