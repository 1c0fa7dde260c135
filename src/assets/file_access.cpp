#include "assets/file_access.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

namespace fs = std::filesystem;

/// Absolute, and with no link or dot in it. Empty if the file system will not say.
fs::path real_path_of(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(fs::absolute(path.empty() ? "." : path, ignored), ignored);
}

/// The first step on the way from `folder` down to `file`. Empty if it is not below. Both are real paths.
std::string step_below(const fs::path& folder, const fs::path& file) {
    const auto [in_folder, in_file] = std::mismatch(folder.begin(), folder.end(), file.begin(), file.end());
    return !folder.empty() && in_folder == folder.end() && in_file != file.end() ? in_file->string() : "";
}

}  // namespace

void FileAccess::allow(const fs::path& folder) {
    const fs::path real = real_path_of(folder);
    if (std::error_code ignored; !fs::is_directory(real, ignored))
        throw InputError(folder.string() + ": there is no such folder to allow files from");
    if (std::ranges::count(allowed_, real) == 0) allowed_.push_back(real);
}

void FileAccess::check(const fs::path& file, bool is_image, const std::vector<fs::path>& owners) const {
    const fs::path real = real_path_of(file);
    const auto holds_it = [&](const fs::path& folder) { return !step_below(folder, real).empty(); };
    if (std::ranges::any_of(allowed_, holds_it)) return;
    for (const fs::path& owner : owners) {
        // An owner that is a link does not open the folder that it leads to, since the link may have come with it.
        const fs::path folder = real_path_of(owner.parent_path());
        if (holds_it(folder) || (is_image && lower_case(step_below(folder.parent_path(), real)) == "textures")) return;
    }
    const fs::path shown = real.empty() ? file : real;
    throw InputError(fmt::format(
        "{}{} lies outside the folders of the model and the scene, and is not read; if you trust the model, allow it "
        "with --allow-files DIR, as in --allow-files {}",
        file.string(), shown == file ? "" : ", which is " + shown.string() + ",",
        shell_quote(shown.parent_path().string())));
}

}  // namespace smear
