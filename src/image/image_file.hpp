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

/// The size and channels that the header of a texture file promises, with no texels. Throws as `decode_bitmap` does,
/// also if `bytes` are only the start of a file and do not hold all of its header.
Bitmap bitmap_shape(std::string_view bytes, const std::string& name);

/// A PNG, JPEG, WebP, TIFF, TGA, BMP, HDR or EXR texture, from a file's bytes. Throws an `InputError` that starts with
/// `name`, as do the warnings that it adds about what it had to change or leave out.
Bitmap decode_bitmap(std::string_view bytes, const std::string& name, std::vector<std::string>* warnings = nullptr);

/// The same, but an EXR file of half floats keeps them.
Bitmap decode_texture(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings);

/// As `read_image`, from a file's bytes. Errors start with `name`.
Image decode_image(std::string_view bytes, const std::string& name);

}  // namespace smear
