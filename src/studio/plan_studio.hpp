#pragma once

#include "assets/assets.hpp"
#include "studio/load_scene.hpp"
#include "studio/studio_setup.hpp"

namespace smear {

/// Whether a file has the extension of a model that loads.
bool is_model_name(const std::filesystem::path& file);

/// Frames, lights and meters a model, by loading trial scenes through `assets`, which then holds its files. Those
/// `edits` count that change the model's node or the picture's size.
StudioSetup plan_studio(const std::filesystem::path& file, const ModelOptions& options, std::span<const JsonEdit> edits,
                        Assets& assets);

}  // namespace smear
