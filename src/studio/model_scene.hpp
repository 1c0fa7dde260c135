#pragma once

#include "assets/assets.hpp"
#include "studio/load_scene.hpp"
#include "studio/model_shot.hpp"

namespace smear {

/// Whether a file has the extension of a model that loads.
bool is_model_name(const std::filesystem::path& file);

/// Frames, lights and meters a model, by loading trial scenes through `assets`, which then holds its files. Those
/// `edits` count that change the model's node or the picture's size.
ModelShot stage_model(const std::filesystem::path& file, const ModelOptions& options, std::span<const JsonEdit> edits,
                      Assets& assets);

}  // namespace smear
