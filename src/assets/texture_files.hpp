#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "image/texture_bitmap.hpp"

namespace smear {

/// A texture whose file is read whole only when it is first seen, and must then be as it is now.
TexturePointer open_texture_file(const std::filesystem::path& file);

/// A digest of each file's bytes. The files are read in parallel, a piece at a time.
std::vector<std::uint64_t> digests_of_files(std::span<const std::filesystem::path> files);

}  // namespace smear
