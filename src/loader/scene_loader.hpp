#pragma once

#include "assets/assets.hpp"
#include "json/json_pointer.hpp"
#include "loader/loaded_scene.hpp"

namespace smear {

/// Loads the scene whose main file, `file`, holds `text`. Its warnings are all those of `assets` so far.
LoadedScene load_scene_json(const std::filesystem::path& file, std::string_view text, std::optional<Dialect> dialect,
                            std::span<const JsonEdit> edits, Assets& assets);

/// The files that a scene lists under `layers` and `context`, found without loading it.
std::vector<std::filesystem::path> layer_files(const std::filesystem::path& file, std::span<const JsonEdit> edits = {});

}  // namespace smear
