#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <optional>

#include "studio/load_scene.hpp"

namespace smear {

/// Calls `load`, which loads the scene `file`, on at most `threads` threads, or else on as many as the scene's own
/// `render.threads` after `edits`. A scene that comes through a pipe cannot be asked beforehand, and gets the default.
LoadedScene load_within_threads(const std::filesystem::path& file, std::optional<int> threads,
                                const std::function<LoadedScene()>& load, std::span<const JsonEdit> edits = {},
                                const std::atomic<bool>* stop = nullptr);

/// The `render.threads` of a scene that is `text` and stands in for `file`, or 0 if it cannot be read.
int threads_of_text(const std::filesystem::path& file, const std::string& text, std::span<const JsonEdit> edits);

}  // namespace smear
