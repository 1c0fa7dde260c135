#pragma once

#include <span>

#include "assets/assets.hpp"
#include "json/json_pointer.hpp"
#include "loader/loaded_scene.hpp"

namespace smear {

bool is_blend_name(const std::filesystem::path& file);

/// Opens the file in a Blender of its own, which lasts as long as the scene's stream. `assets` notes the file and all
/// that it names. Throws `InputError` if there is no Blender or it refuses the file.
LoadedScene load_blend(const std::filesystem::path& file, std::span<const JsonEdit> edits, bool trusts_scripts,
                       Assets& assets);

}  // namespace smear
