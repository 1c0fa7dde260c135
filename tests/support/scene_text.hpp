#pragma once

#include <optional>
#include <string_view>

#include "io/load_scene.hpp"
#include "support/temp_folder.hpp"

namespace smear {

/// Loads a scene that names no other file by a relative path. Errors call it scene.json.
inline LoadedScene load_scene_text(std::string_view json, std::optional<Dialect> dialect = std::nullopt) {
    const TempFolder folder;
    return load_scene(folder.write("scene.json", json), dialect);
}

}  // namespace smear
