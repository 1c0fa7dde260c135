#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "image/bitmap.hpp"
#include "smear/image_file.hpp"

namespace smear {

inline constexpr int max_image_side = 32768;
inline constexpr std::int64_t max_image_pixels = std::int64_t{1} << 28;

/// Throws an `InputError` that starts with `what` and names the limit, unless the size is within both limits.
void check_image_size(std::int64_t width, std::int64_t height, std::string_view what);

/// How many values the header of a texture file promises, or 0 for an EXR. Throws as `decode_bitmap` does.
std::size_t bitmap_value_count(std::string_view bytes, const std::string& name);

/// A PNG, JPEG, WebP, TIFF, TGA, BMP, HDR or EXR texture, from a file's bytes. Throws an `InputError` that starts with
/// `name`, as do the warnings that it adds about what it had to change or leave out.
Bitmap decode_bitmap(std::string_view bytes, const std::string& name, std::vector<std::string>* warnings = nullptr);

/// As `read_image`, from a file's bytes. Errors start with `name`.
Image decode_image(std::string_view bytes, const std::string& name);

}  // namespace smear
