#pragma once

// OpenVDB takes longer to load than a small scene takes to render. So the readers of grids are a library of their own,
// which is loaded when a scene first needs it.

#include <span>

#include "media/raw_grid.hpp"

namespace smear {

inline constexpr std::string_view openvdb_magic = " BDV", nanovdb_magic = "NanoVDB";

/// Appends all of a file's grids, of which only the `wanted` ones have their voxels. Throws a `std::exception` with the
/// cause.
extern "C" void smear_read_grids(std::string bytes, std::span<const std::string> wanted, std::vector<RawGrid>& grids);

}  // namespace smear
