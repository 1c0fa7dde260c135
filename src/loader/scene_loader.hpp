#pragma once

#include "loader/assets.hpp"
#include "loader/load_scene.hpp"

namespace smear {

/// Loads the scene whose main file, `file`, holds `text`. Its warnings are all those of `assets` so far.
LoadedScene load_scene_json(const std::filesystem::path& file, std::string_view text, std::optional<Dialect> dialect,
                            std::span<const JsonEdit> edits, Assets& assets);

}  // namespace smear
