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

/// The same but for the exposure, for a stage that has a camera and lights, which then needs no trial loads.
std::optional<StudioSetup> plan_whole_stage(const std::filesystem::path& file, const ModelOptions& options,
                                            Assets& assets);

/// As `StudioSetup::exposure_stops`, from what metering asks for.
double rounded_stops(double stops);

}  // namespace smear
