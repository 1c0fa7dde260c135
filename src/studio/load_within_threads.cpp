#include "studio/load_within_threads.hpp"

#include "base/files.hpp"
#include "base/text.hpp"
#include "json/json_cursor.hpp"
#include "loader/scene_edits.hpp"
#include "render/arena.hpp"
#include "scene/limits.hpp"
#include "studio/model_scene.hpp"

namespace smear {
namespace {

int threads_in_file(const std::filesystem::path& file, int threads, bool is_main, std::span<const JsonEdit> edits = {});

/// As for the whole picture's other settings, a layer overrides the main file and the layers before it.
int threads_in_text(const std::filesystem::path& file, const std::string& text, int threads, bool is_main,
                    std::span<const JsonEdit> edits) {
    const std::string lower = lower_case(text);
    // Most scenes are spared a second parsing.
    if (edits.empty() && lower.find("threads") == std::string::npos && lower.find("layers") == std::string::npos)
        return threads;
    std::vector<std::string> warnings;
    JsonDocument document(file, text, warnings);
    edit_scene(document, edits);
    if (const std::optional<JsonCursor> render = document.root().find("render"))
        threads = render->integer("threads", threads, limits::threads);
    if (const std::optional<JsonCursor> layers = document.root().find("layers"); layers && is_main) {
        for (const JsonCursor& layer : layers->items()) threads = threads_in_file(layer.path(), threads, false);
    }
    return threads;
}

int threads_in_file(const std::filesystem::path& file, int threads, bool is_main, std::span<const JsonEdit> edits) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored)) return threads;
    return threads_in_text(file, read_file(file, JsonDocument::max_bytes), threads, is_main, edits);
}

int threads_of_scene(const std::filesystem::path& file, std::span<const JsonEdit> edits) {
    try {
        if (!is_model_name(file)) return threads_in_file(file, 0, true, edits);
        std::vector<JsonEdit> of_render;
        std::ranges::copy_if(edits, std::back_inserter(of_render),
                             [](const JsonEdit& edit) { return same_word(pointer_steps(edit.pointer)[0], "render"); });
        return threads_in_text(file, "{}", 0, false, of_render);
    } catch (const InputError&) {
        // Loading reports it.
        return 0;
    }
}

}  // namespace

int threads_of_text(const std::filesystem::path& file, const std::string& text, std::span<const JsonEdit> edits) try {
    return threads_in_text(file, text, 0, true, edits);
} catch (const InputError&) {
    return 0;
}

LoadedScene load_within_threads(const std::filesystem::path& file, std::optional<int> threads,
                                const std::function<LoadedScene()>& load, std::span<const JsonEdit> edits,
                                const std::atomic<bool>* stop) {
    LoadedScene loaded;
    Arena arena(threads ? *threads : threads_of_scene(file, edits));
    const WatchScope watch(arena.stop_token(), stop);
    arena.run([&] { loaded = load(); });
    return loaded;
}

}  // namespace smear
