#pragma once

#include <filesystem>
#include <optional>

namespace smear {

/// How many cores' worth of time this process may use, rounded up, if its control group or one above it has a quota.
/// That is how a container is limited. `root` is the folder that holds `proc` and `sys`.
std::optional<int> cpu_quota(const std::filesystem::path& root = "/");

}  // namespace smear
