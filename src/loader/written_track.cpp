#include "loader/written_track.hpp"

#include <fmt/core.h>

#include "json/paths.hpp"
#include "loader/scene_edits.hpp"

namespace smear {
namespace {

bool names_track(std::span<const std::string> steps, const WrittenTrack& track) {
    const std::vector<std::string> keys = pointer_steps(track.pointer);
    if (keys.size() != steps.size()) return false;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (!names_scene_key(steps, i, keys[i])) return false;
    }
    return true;
}

bool path_ends_with(const std::filesystem::path& file, const std::filesystem::path& end) {
    if (file.empty() || end.empty()) return file.empty() && end.empty();
    return ("/" + file.lexically_normal().string()).ends_with("/" + end.lexically_normal().relative_path().string());
}

}  // namespace

WrittenTrack written_track(const JsonCursor& json, const Field& field, const AnimatedValue& animated) {
    double delay = 0;
    for (std::optional<JsonCursor> above = json.parent(); above; above = above->parent()) {
        const std::optional<JsonCursor> own = above->is_object() ? above->find("delay") : std::nullopt;
        if (own && own->is_number()) delay += own->number();
    }
    return {json.file(), json.pointer(), field, animated, delay};
}

const WrittenTrack& find_track(std::span<const WrittenTrack> tracks, std::string_view name) {
    const std::size_t mark = name.starts_with('/') ? std::string_view::npos : name.find("#/");
    const bool has_file = mark != std::string_view::npos;
    const std::filesystem::path file = portable_path(std::string(name.substr(0, has_file ? mark : 0)));
    const std::vector<std::string> steps = pointer_steps(name.substr(has_file ? mark + 1 : 0));
    const WrittenTrack* found = nullptr;
    for (const WrittenTrack& track : tracks) {
        if (!path_ends_with(track.file, file) || !names_track(steps, track)) continue;
        if (found != nullptr && found->file != track.file)
            throw InputError(fmt::format("both {} and {} have that track; give the file's folder too",
                                         found->file.string(), track.file.string()));
        found = &track;
    }
    if (found != nullptr) return *found;

    std::vector<std::string> names;
    for (const WrittenTrack& track : tracks) names.push_back(track.name());
    throw InputError(fmt::format("there is no track at {}; {}", name,
                                 names.empty()
                                     ? "the scene has none, and --node or --camera draws pose keys"
                                     : suggest(name, std::vector<std::string_view>(names.begin(), names.end()))));
}

}  // namespace smear
