#include "assets/path_resolver.hpp"

#include "base/text.hpp"
#include "json/paths.hpp"

namespace smear {

std::optional<std::filesystem::path> PathResolver::in_any_case(std::filesystem::path folder,
                                                               const std::filesystem::path& path) {
    std::error_code ignored;
    for (const std::filesystem::path& part : path) {
        if (std::filesystem::exists(folder / part, ignored)) {
            folder /= part;
            continue;
        }
        const auto [listing, is_new] = listings_.try_emplace(folder.string());
        if (is_new) {
            for (const auto& entry : std::filesystem::directory_iterator(folder / ".", ignored)) {
                // Of names that differ only in case the first is taken, whatever order the folder lists them in.
                const std::string name = entry.path().filename().string();
                std::string& known = listing->second[lower_case(name)];
                if (known.empty() || name < known) known = name;
            }
        }
        const auto found = listing->second.find(lower_case(part.string()));
        if (found == listing->second.end()) return std::nullopt;
        folder /= found->second;
    }
    return std::filesystem::is_regular_file(folder, ignored) ? std::optional(folder) : std::nullopt;
}

std::optional<std::filesystem::path> PathResolver::find(const std::filesystem::path& folder, std::string_view written) {
    // The longest reading that names a file is the one that was meant.
    for (std::size_t end = written.size(); end != 0 && end != std::string_view::npos;
         end = written.rfind('#', end - 1)) {
        if (end < written.size() && written[end - 1] != ' ' && written[end - 1] != '\t') continue;
        std::string_view name = trim(written.substr(0, end));
        if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) name = name.substr(1, name.size() - 2);
        const std::filesystem::path path = portable_path(std::string(name));
        for (const std::filesystem::path& candidate : {path, path.filename()}) {
            if (std::optional<std::filesystem::path> found = in_any_case(folder, candidate)) return found;
        }
    }
    return std::nullopt;
}

}  // namespace smear
