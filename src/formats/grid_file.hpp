#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "media/raw_grid.hpp"

namespace smear {

/// Throws `InputError` unless the bytes start as those of a .vdb, .nvdb or .npz file do.
void check_grid_file_start(std::string_view bytes, const std::filesystem::path& file);

struct GridNames {
    /// These must be grids of numbers. Of `wanted`, those that the file has are read, whatever they hold.
    std::vector<std::string> needed;
    std::vector<std::string> wanted;
    bool wants_velocity = true;
};

struct GridFile {
    /// The first of `needed`. Without any it is an empty grid with no name, which has the voxels of the first of
    /// `others`.
    RawGrid density;
    std::optional<RawGrid> velocity;
    std::vector<RawGrid> others;
};

/// The checked grids of those names, and the velocity if it is wanted and there is one. Errors name `file`:
/// an `InputError` if it is at fault, and an `OutputError` if the memory runs out.
GridFile read_grid_file(std::string bytes, const std::filesystem::path& file, const GridNames& names);

}  // namespace smear
