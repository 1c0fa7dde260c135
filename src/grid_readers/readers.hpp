#pragma once

#include "formats/grid_protocol.hpp"

namespace smear {

/// All of a file's grids, of which only the `wanted` ones have their voxels. Throws a `std::exception` with the cause.
/// Each program defines it for its own format.
std::vector<RawGrid> read_format(std::string file, std::span<const std::string> wanted);

}  // namespace smear
