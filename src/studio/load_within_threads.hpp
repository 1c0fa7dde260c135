#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "studio/load_scene.hpp"

namespace smear {

/// Calls `load` with a runner that has at most `threads` threads, or else as many as the scene asks for. It throws
/// `Cancelled` soon after `stop` is set.
LoadedScene load_within_threads(std::optional<int> threads, const std::function<LoadedScene(const ThreadRunner&)>& load,
                                const std::atomic<bool>* stop = nullptr);

}  // namespace smear
