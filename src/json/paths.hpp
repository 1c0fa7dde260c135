#pragma once

#include <algorithm>
#include <filesystem>
#include <string>

namespace smear {

/// A path as a user's file spells it, on any system: backslashes are separators.
inline std::filesystem::path portable_path(std::string written) {
    std::ranges::replace(written, '\\', '/');
    return written;
}

}  // namespace smear
