#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "image/bitmap.hpp"
#include "image/deep_image.hpp"
#include "smear/image_file.hpp"

namespace smear {

inline constexpr int max_image_side = 32768;
inline constexpr std::int64_t max_image_pixels = std::int64_t{1} << 28;

/// Throws an `InputError` that starts with `what` and names the limit, unless the size is within both limits.
void check_image_size(std::int64_t width, std::int64_t height, std::string_view what);

/// Reads a PNG, JPEG, HDR or EXR texture, whatever its extension. Throws an `InputError` that starts with the path.
Bitmap load_bitmap(const std::filesystem::path& file);

/// As `read_image`, from a file's bytes. Errors start with `name`.
Image decode_image(std::string_view bytes, const std::string& name);

/// The bytes of the PNG file that `write_image` would write.
std::string encode_png(const Image& image, const Display& display = {});

/// Writes a deep EXR with the metadata and placement of `flat`.
void write_deep_image(const std::filesystem::path& file, const DeepImage& deep, const Image& flat, bool half);

}  // namespace smear
