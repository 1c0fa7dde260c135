#pragma once

#include <filesystem>

#include "smear/image.hpp"

namespace smear {

struct WriteOptions {
    /// EXR only: store R, G, B and A in 16 bits. Other channels keep 32.
    bool half = false;
    /// PNG only.
    Display display;
    /// PNG only: 8 or 16.
    int bit_depth = 8;
};

/// Reads an EXR, PNG, JPEG or Radiance HDR file, with its text metadata, or throws `InputError`.
///
/// An EXR gives the channels that it has, R, G, B and A first, with their values as stored; a deep one is flattened.
/// The other formats give R, G, B and A, linear and premultiplied.
Image read_image(const std::filesystem::path& file);

/// Writes `.exr` (every channel, lossless) or `.png` (R, G, B and any A, as sRGB with straight alpha), with the
/// image's metadata. It makes missing folders, and the file appears only when complete.
/// Throws `InputError` for any other extension or a malformed image, and `OutputError` if writing fails.
void write_image(const std::filesystem::path& file, const Image& image, const WriteOptions& options = {});

}  // namespace smear
