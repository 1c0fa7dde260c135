#pragma once

#include <filesystem>
#include <vector>

#include "loader/read_context.hpp"

namespace smear {

/// The files that an object's `file` and `frames` name, and the time of each.
struct NumberedFiles {
    std::vector<std::filesystem::path> paths;
    std::vector<double> times;
};
NumberedFiles list_numbered_files(const JsonCursor& object, const ReadContext& reading);

std::uint64_t digest_of(std::string_view bytes);

/// A file whose bytes had that digest when the scene was loaded. Throws `InputError` if they have changed.
std::string read_again(const std::filesystem::path& file, std::uint64_t digest);

}  // namespace smear
