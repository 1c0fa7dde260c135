#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace smear {

/// Finds the files that models name. Exporters write paths from their own machines, and in any letter case.
class PathResolver {
public:
    /// The file that a model in `folder` means. `written` may be quoted, and may have a comment after it.
    std::optional<std::filesystem::path> find(const std::filesystem::path& folder, std::string_view written);

private:
    std::optional<std::filesystem::path> in_any_case(std::filesystem::path folder, const std::filesystem::path& path);

    /// The names in each folder that has been listed, by their lower case.
    std::map<std::string, std::map<std::string, std::string>> listings_;
};

}  // namespace smear
