#pragma once

#include <filesystem>
#include <map>
#include <utility>
#include <vector>

namespace smear {

/// Files with the times and sizes that they had, by which a change is seen without reading them.
class FileVersions {
public:
    /// Call it before the file is read. It may be missing.
    void note(const std::filesystem::path& file) { versions_[file] = version_of(file); }

    void forget(const std::filesystem::path& file) { versions_.erase(file); }
    void forget_below(const std::filesystem::path& folder) {
        std::erase_if(versions_, [&](const auto& entry) { return entry.first.parent_path() == folder; });
    }

    [[nodiscard]] std::vector<std::filesystem::path> changed() const {
        std::vector<std::filesystem::path> files;
        for (const auto& [file, version] : versions_) {
            if (version_of(file) != version) files.push_back(file);
        }
        return files;
    }

private:
    using Version = std::pair<std::filesystem::file_time_type, std::uintmax_t>;

    static Version version_of(const std::filesystem::path& file) {
        std::error_code ignored;
        return {last_write_time(file, ignored), file_size(file, ignored)};
    }

    std::map<std::filesystem::path, Version> versions_;
};

}  // namespace smear
