#pragma once

#include <filesystem>
#include <span>

#include "media/raw_grid.hpp"

namespace smear {

/// The arrays of an .npz file as grids that each fill the box `bounds`, if the file has that array. Those that are not
/// `wanted` have only their names. Throws an `InputError` that names the file.
std::vector<RawGrid> read_dense_grids(const std::filesystem::path& file, std::span<const std::string> wanted);

}  // namespace smear
