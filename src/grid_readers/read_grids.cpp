#include "grid_readers/readers.hpp"

namespace smear {

void smear_read_grids(std::string bytes, std::span<const std::string> wanted, std::vector<RawGrid>& grids) {
    if (bytes.starts_with(nanovdb_magic)) return read_nanovdb(bytes, wanted, grids);
    read_openvdb(std::move(bytes), wanted, grids);
}

}  // namespace smear
