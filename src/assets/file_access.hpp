#pragma once

#include <filesystem>
#include <vector>

namespace smear {

/// Which files a model may name. A scene is its user's own, but a model may come from anyone, and could otherwise put
/// any file of the disk into the picture. Files are judged by where they really are, after all symbolic links.
class FileAccess {
public:
    /// Lets all models read below a folder. An empty path is the working directory. Throws `InputError` if it is none.
    void allow(const std::filesystem::path& folder);

    /// Throws `InputError` unless `file` is below an allowed folder or that of one of `owners`, or is an image in a
    /// folder named "textures" beside the latter. The owners are the model's files that led to it.
    void check(const std::filesystem::path& file, bool is_image,
               const std::vector<std::filesystem::path>& owners) const;

private:
    std::vector<std::filesystem::path> allowed_;
};

}  // namespace smear
