#include "cli/commands.hpp"
#include "loader/load_within_threads.hpp"

namespace smear {

LoadedScene open_scene(const SceneArgument& scene, std::optional<int> threads) {
    return load_within_threads(
        scene.file, threads, [&] { return load_and_warn(scene); }, scene.edits);
}

}  // namespace smear
