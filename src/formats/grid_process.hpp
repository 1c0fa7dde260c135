#pragma once

#include "media/raw_grid.hpp"

namespace smear {

/// All of a file's grids, of which only the `wanted` ones have their voxels. They are read by a child process, and are
/// not checked. Throws an `InputError` with the cause if the file is at fault, `std::bad_alloc` if that process runs
/// out of memory, and an `OutputError` if it fails otherwise.
std::vector<RawGrid> read_grids_in_child(std::string bytes, std::vector<std::string> wanted);

}  // namespace smear
