#include "blender/blend_file.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "base/files.hpp"
#include "base/folders.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "blender/addon_files.hpp"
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
    BlenderProcess(const fs::path& file, bool trusts_scripts) : name_(file.string()), program_(blender_program(file)) {
        for (const auto& [name, text] : addon_files()) write_file(folder_.path() / "smear_blender" / name, text);
        const fs::path script = folder_.path() / "start.py";
        write_file(script,
                   "import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\nimport bpy\nfrom smear_blender "
                   "import serve\nserve.main()\n");
        try {
            // Blender takes -b and -P for "no window" and "run this", and to Python they are harmless.
            process_.emplace(std::vector<std::string>{program_, "-b", "-P", script.string(), "--factory-startup", "--",
                                                      folder_.path().string(), fs::absolute(file).string(),
                                                      trusts_scripts ? "trust" : "distrust"});
        } catch (const OutputError& error) {
            throw InputError(fmt::format("{}: {}; {}", name_, error.what(), how_to_get_blender));
        }
    }

    /// What it says once it has opened the file.
    std::string greeting() {
        if (std::optional<std::string> line = process_->read_line()) return *line;
        throw InputError(fmt::format("{}: {} ended before it had opened the file{}; if it is at fault, {}", name_,
                                     program_, last_words(), how_to_get_blender));
    }

    /// A wait that was cancelled leaves an answer on its way, which is then skipped.
    std::string ask(const std::string& request) {
        std::optional<std::string> line = "";
        for (; line && owed_ > 0; --owed_) line = process_->read_line();
        if (line && process_->write(request + "\n")) {
            ++owed_;
            line = process_->read_line();
            --owed_;
            if (line) return *line;
        }
        throw OutputError(fmt::format("{}: Blender ended in the middle of its work{}", name_, last_words()));
    }

private:
    std::string last_words() {
        if (!ending_) {
            const ProcessResult result = process_->wait();
            const std::vector<std::string_view> lines = split(trim(result.err), "\n");
            ending_ = fmt::format(", with status {}{}{}", result.status, lines.back().empty() ? "" : ": ",
                                  valid_utf8(lines.back()));
        }
        return *ending_;
    }

    std::string name_;
    std::string program_;
    ScratchFolder folder_;
    /// It is killed before its folder is removed.
    std::optional<Process> process_;
    int owed_ = 0;
    std::optional<std::string> ending_;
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
    const auto blender = std::make_shared<BlenderProcess>(file, trusts_scripts);
    const AddonMessage greeting(blender->greeting());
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
