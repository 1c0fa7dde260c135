#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "media/raw_grid.hpp"

namespace smear {

/// Throws `InputError` unless the bytes start as those of a .vdb or a .nvdb file do.
void check_grid_file_start(std::string_view bytes, const std::filesystem::path& file);

struct GridFile {
    RawGrid density;
    std::optional<RawGrid> velocity;
};

/// The checked grid of that name, and the velocity if `wants_velocity` and there is one. Errors name `file`:
/// an `InputError` if it is at fault, and an `OutputError` if the memory runs out.
GridFile read_grid_file(std::string bytes, const std::filesystem::path& file, const std::string& name,
                        bool wants_velocity);

}  // namespace smear
