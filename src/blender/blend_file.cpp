#include "blender/blend_file.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "base/files.hpp"
#include "base/script_process.hpp"
#include "base/text.hpp"
#include "blender/exporter_stream.hpp"
#include "denoise/frame_filter.hpp"
#include "loader/scene_loader.hpp"

namespace smear {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view how_to_get_blender =
    "install Blender 4.2 or later from blender.org and put it on the PATH, or set SMEAR_BLENDER to it or to a Python "
    "that has bpy";

std::string blender_program(const fs::path& file) {
    if (const char* named = std::getenv("SMEAR_BLENDER"); named != nullptr && *named != '\0') return named;
    if (!find_program("blender"))
        throw InputError(fmt::format("{}: a .blend is read by Blender; {}", file.string(), how_to_get_blender));
    return "blender";
}

/// A Blender that runs the add-on's serve.py on one file.
class BlenderProcess {
public:
    explicit BlenderProcess(const fs::path& file) : file_(file), program_(blender_program(file)) {}

    /// Returns what it says once it has opened the file.
    std::string start(bool trusts_scripts) {
        try {
            // Blender takes -b and -P for "no window" and "run this", and to Python they are harmless.
            if (std::optional<std::string> line = process_.start(
                    {program_, "-b", "-P", process_.script(), "--factory-startup", "--", process_.folder().string(),
                     fs::absolute(file_).string(), trusts_scripts ? "trust" : "distrust"}))
                return *line;
        } catch (const OutputError& error) {
            throw InputError(fmt::format("{}: {}; {}", file_.string(), error.what(), how_to_get_blender));
        }
        throw InputError(fmt::format("{}: {} ended before it had opened the file{}; if it is at fault, {}",
                                     file_.string(), program_, process_.last_words(), how_to_get_blender));
    }

    std::string ask(const std::string& request) {
        if (std::optional<std::string> line = process_.ask(request)) return *line;
        throw OutputError(
            fmt::format("{}: Blender ended in the middle of its work{}", file_.string(), process_.last_words()));
    }

private:
    fs::path file_;
    std::string program_;
    ScriptProcess process_{"smear_blender", addon_files(), "bpy"};
};

/// The edits that bear on a scene with nothing in it.
std::vector<JsonEdit> edits_of_settings(std::span<const JsonEdit> edits) {
    std::vector<JsonEdit> kept;
    for (const JsonEdit& edit : edits) {
        const std::string key = pointer_steps(edit.pointer).front();
        if (same_word(key, "render") || same_word(key, "animation") || same_word(key, "output_dir"))
            kept.push_back(edit);
    }
    return kept;
}

}  // namespace

bool is_blend_name(const fs::path& file) { return extension_of(file) == ".blend"; }

LoadedScene load_blend(const fs::path& file, std::span<const JsonEdit> edits, bool trusts_scripts, Assets& assets) {
    assets.hash_file(file);
    if (std::error_code ignored; !fs::is_regular_file(file, ignored))
        throw InputError(file.string() + ": there is no such file");
    const auto blender = std::make_shared<BlenderProcess>(file);
    const AddonMessage greeting(blender->start(trusts_scripts));
    const JsonCursor root = greeting.root();
    if (root.has("error")) throw InputError(fmt::format("{}: {}", file.string(), root.at("error").string()));
    for (const JsonCursor& name : root.at("files").items()) assets.hash_file(AddonMessage::path_of(name));
    assets.hash_binding(fmt::format("{} {}", root.at("blender").string(), trusts_scripts));
    for (const JsonEdit& edit : edits) assets.hash_binding(edit.text());

    const fs::path settings = AddonMessage::path_of(root.at("settings"));
    LoadedScene loaded;
    try {
        loaded = load_scene_json(settings, read_file(settings), std::nullopt, edits_of_settings(edits), assets);
    } catch (const InputError& error) {
        throw InputError(renamed_source(error.what(), settings, file.string()));
    }
    for (std::string& warning : loaded.warnings) warning = renamed_source(warning, settings, file.string());
    for (const JsonCursor& warning : root.at("warnings").items())
        loaded.warnings.push_back(fmt::format("{}: {}", file.string(), warning.string()));
    if (loaded.whole.settings.denoise != Denoise::off && !can_denoise()) {
        loaded.whole.settings.denoise = Denoise::off;
        loaded.warnings.push_back(
            file.string() + ": this smear was built without Open Image Denoise, so frames stay as they were traced");
    }
    loaded.file = file;
    loaded.whole.stream =
        std::make_shared<ExporterStream>(file.string(), loaded.whole.timeline, std::vector(edits.begin(), edits.end()),
                                         [blender](const std::string& request) { return blender->ask(request); });
    return loaded;
}

}  // namespace smear
