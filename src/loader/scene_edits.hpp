#pragma once

#include <span>

#include "json/json_cursor.hpp"
#include "json/json_pointer.hpp"

namespace smear {

/// Whether a key of a scene file is the one that step `index` of a pointer names: a `JsonDocument::NamesKey`.
bool names_scene_key(std::span<const std::string> steps, std::size_t index, std::string_view key);

/// Applies them in order to a scene's main file.
void edit_scene(JsonDocument& document, std::span<const JsonEdit> edits);

}  // namespace smear
