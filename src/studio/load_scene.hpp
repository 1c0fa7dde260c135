#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "json/json_pointer.hpp"
#include "loader/scene_loader.hpp"

namespace smear {

/// How to read models. All but the last two are for a model that stands in for a scene, and a scene refuses the first
/// two.
struct ModelOptions {
    std::optional<double> fps;
    std::optional<double> turntable_seconds;
    /// The width and height that it will be rendered at, if not its own.
    std::optional<std::pair<int, int>> size;
    /// Whether to find its exposure, which takes a few tiny renders.
    bool auto_exposure = true;
    /// Folders below which any model may read, besides its own and the scene's.
    std::vector<std::filesystem::path> allow_files;
    /// A .blend may run its own scripts.
    bool trusts_scripts = false;
};

/// Reads a scene and all that it names, or makes one of a .blend, glTF or OBJ file, or throws `InputError`. `dialect`
/// overrides the scene's own, and `edits` change its main file first. `run` is as for `load_scene_json`.
LoadedScene load_scene(const std::filesystem::path& file, std::optional<Dialect> dialect = std::nullopt,
                       std::span<const JsonEdit> edits = {}, const ModelOptions& model = {},
                       const ThreadRunner& run = run_on_current_threads);

/// The same, with files that `assets` may have decoded already.
LoadedScene load_scene(const std::filesystem::path& file, std::optional<Dialect> dialect,
                       std::span<const JsonEdit> edits, const ModelOptions& model, Assets& assets,
                       const ThreadRunner& run = run_on_current_threads);

/// The members of the JSON object of the scene that a model makes, which names it as `spelling`.
std::string model_scene_members(const std::filesystem::path& file, const std::string& spelling,
                                const ModelOptions& options, std::vector<std::string>& warnings);

}  // namespace smear
