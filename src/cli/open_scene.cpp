#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "studio/load_within_threads.hpp"

namespace smear {

LoadedScene open_scene(const SceneArgument& scene, const JobOptions* job) {
    ModelOptions model = scene.model;
    model.auto_exposure = job != nullptr;
    if (job != nullptr && job->size) model.size = {job->size->width, job->size->height};
    const auto load = [&](const ThreadRunner& run) {
        return load_scene(scene.file, scene.dialect, scene.edits, model, run);
    };
    LoadedScene loaded = load_within_threads(job != nullptr ? job->threads : std::nullopt, load);
    Console console;
    for (const std::string& warning : loaded.warnings) console.warn(warning);
    return loaded;
}

}  // namespace smear
