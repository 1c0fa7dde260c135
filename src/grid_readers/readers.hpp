#pragma once

#include "formats/grid_plugin.hpp"

namespace smear {

inline constexpr const char* grid_is_cut_off = "is cut off or damaged; copy or export it again";

// Both are as `smear_read_grids`.
void read_openvdb(std::string bytes, std::span<const std::string> wanted, std::vector<RawGrid>& grids);
void read_nanovdb(std::string_view bytes, std::span<const std::string> wanted, std::vector<RawGrid>& grids);

}  // namespace smear
