#pragma once

#include <filesystem>

#include "base/descriptor.hpp"

namespace smear {

/// A new temporary folder that only this user can enter. It is removed with all that is in it.
class ScratchFolder {
public:
    /// Throws `OutputError`.
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

/// Notices when a folder is removed or renamed, even if another then takes its name.
class FolderWatch {
public:
    /// The folder must exist; an empty path is the working directory. Throws `OutputError`.
    explicit FolderWatch(const std::filesystem::path& folder);

    /// Throws `OutputError` unless the path still leads to that folder.
    void check() const;

private:
    std::filesystem::path folder_;
    /// While it is open, no new folder can get the same inode.
    Descriptor held_;
};

/// Keeps other holders of such a lock out of a folder, until it is destroyed or its process ends in any way.
/// On a file system that has no locks it keeps nobody out.
class FolderLock {
public:
    /// Makes the folder. If another holds it, throws an `OutputError` that names `output`, which the folder is for.
    FolderLock(const std::filesystem::path& folder, const std::filesystem::path& output);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    /// Removes the folder if it is empty.
    ~FolderLock();

private:
    /// A file, since NFS shares no lock on a folder between machines.
    std::filesystem::path file_;
    Descriptor held_;
};

}  // namespace smear
