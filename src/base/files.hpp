#pragma once

#include <cstddef>
#include <filesystem>
#include <limits>
#include <span>
#include <string>
#include <string_view>

#include "base/cancel.hpp"

namespace smear {

/// The whole of a regular file or a pipe. Throws `InputError` if it cannot be read or holds more than `max_bytes`.
std::string read_file(const std::filesystem::path& file,
                      std::size_t max_bytes = std::numeric_limits<std::size_t>::max());

/// Replaces `file` in one step, making missing folders. Throws `OutputError`, and leaves an old file as it was.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Throws `OutputError` now if `write_file` would be refused later. It makes missing folders, and changes no file.
void check_writable(const std::filesystem::path& file);

/// The extension with its dot, in lower case.
std::string extension_of(const std::filesystem::path& file);

/// A hidden, empty file beside `target`. It takes the target's name on `commit`, and is removed otherwise.
class PendingFile {
public:
    /// Makes missing folders. Throws `OutputError`, as `commit` does.
    explicit PendingFile(const std::filesystem::path& target);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    void commit();

private:
    ExitGuard guard_;
    std::filesystem::path target_;
    std::filesystem::path path_;
};

/// Removes the pending files that a killed process left on its way to any of `targets`.
void remove_abandoned_files(std::span<const std::filesystem::path> targets);

}  // namespace smear
