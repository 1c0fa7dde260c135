#pragma once

#include <functional>

#include "assets/assets.hpp"
#include "json/json_pointer.hpp"
#include "loader/dialect.hpp"
#include "loader/loaded_scene.hpp"

namespace smear {

/// Calls `work` on at most `threads` threads, where 0 is the default number.
using ThreadRunner = std::function<void(int threads, const std::function<void()>& work)>;

/// The `ThreadRunner` that sets no limit of its own.
inline void run_on_current_threads(int /*threads*/, const std::function<void()>& work) { work(); }

/// Loads the scene whose main file, `file`, holds `text`. Its warnings are all those of `assets` so far.
/// Once its JSON files are parsed, the rest is done through `run`, which is given the scene's `render.threads`.
LoadedScene load_scene_json(const std::filesystem::path& file, std::string_view text, std::optional<Dialect> dialect,
                            std::span<const JsonEdit> edits, Assets& assets,
                            const ThreadRunner& run = run_on_current_threads);

/// The files that a scene lists under `layers` and `context`, found without loading it.
std::vector<std::filesystem::path> layer_files(const std::filesystem::path& file, std::span<const JsonEdit> edits = {});

}  // namespace smear
