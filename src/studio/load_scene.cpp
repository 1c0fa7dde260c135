#include "studio/load_scene.hpp"

#include "base/files.hpp"
#include "blender/blend_file.hpp"
#include "formats/other_models.hpp"
#include "gltf/read_gltf.hpp"
#include "loader/scene_edits.hpp"
#include "scene/limits.hpp"
#include "studio/light_meter.hpp"
#include "studio/plan_studio.hpp"

namespace smear {
namespace {

void warn_unless_denoised(const StudioSetup& setup, std::vector<std::string>& warnings) {
    if (setup.is_denoised || setup.lighting == Lighting::unlit) return;
    warnings.emplace_back("this smear was built without Open Image Denoise, so a model takes more samples instead");
}

/// A model has no settings of its own, so only `edits` can give it a `render.threads`.
int threads_set_by(const std::filesystem::path& file, std::span<const JsonEdit> edits) try {
    std::vector<std::string> warnings;
    JsonDocument document(file, "{}", warnings);
    for (const JsonEdit& edit : edits) {
        if (same_word(pointer_steps(edit.pointer)[0], "render")) document.set(edit, names_scene_key);
    }
    const std::optional<JsonCursor> render = document.root().find("render");
    return render ? render->integer("threads", 0, limits::threads) : 0;
} catch (const InputError&) {
    // Loading reports it, if the edit is wrong for the model's whole scene too.
    return 0;
}

void refuse_model_options(const std::filesystem::path& file, const ModelOptions& model) {
    if (!model.fps && !model.turntable_seconds) return;
    throw InputError(
        file.string() +
        ": --fps and --turntable are for a model; change a scene with --set, as in --set /animation/fps=30");
}

LoadedScene load_model(const std::filesystem::path& file, std::optional<Dialect> dialect,
                       std::span<const JsonEdit> edits, const ModelOptions& options, Assets& assets) {
    const auto load = [&](const StudioSetup& setup) {
        const std::string text = "{" + scene_members(setup) + "}";
        assets.hash_input(text);
        LoadedScene loaded = load_scene_json(file, text, dialect, edits, assets);
        loaded.model_files = assets.files_read();
        if (options.auto_exposure) warn_unless_denoised(setup, loaded.warnings);
        return loaded;
    };
    // A stage may be vast, so one that lacks nothing but an exposure is loaded only once.
    if (const std::optional<StudioSetup> whole =
            is_usd_name(file) && edits.empty() ? plan_whole_stage(file, options, assets) : std::nullopt) {
        LoadedScene loaded = load(*whole);
        if (!options.auto_exposure) return loaded;
        const Metering metering = meter_light(loaded.whole);
        loaded.whole.settings.display.exposure_stops = rounded_stops(metering.stops);
        if (metering.brightest > 0) return loaded;
    }
    return load(plan_studio(file, options, edits, assets));
}

}  // namespace

LoadedScene load_scene(const std::filesystem::path& file, std::optional<Dialect> dialect,
                       std::span<const JsonEdit> edits, const ModelOptions& model, const ThreadRunner& run) {
    Assets assets;
    return load_scene(file, dialect, edits, model, assets, run);
}

LoadedScene load_scene(const std::filesystem::path& file, std::optional<Dialect> dialect,
                       std::span<const JsonEdit> edits, const ModelOptions& model, Assets& assets,
                       const ThreadRunner& run) {
    for (const std::filesystem::path& folder : model.allow_files) assets.allow_files(folder);
    if (is_model_name(file)) {
        LoadedScene loaded;
        run(threads_set_by(file, edits), [&] { loaded = load_model(file, dialect, edits, model, assets); });
        return loaded;
    }
    if (is_blend_name(file)) {
        refuse_model_options(file, model);
        return load_blend(file, edits, model.trusts_scripts, assets);
    }
    std::string text;
    try {
        text = assets.read_json(file);
        refuse_model_options(file, model);
        return load_scene_json(file, text, dialect, edits, assets, run);
    } catch (const InputError&) {
        // A scene loads under any other name, so only now is it asked what else the file may be.
        if (is_gltf(text))
            throw InputError(file.string() + ": this is a glTF file; name it .glb or .gltf, or .vrm if it is one");
        if (std::error_code ignored; exists(file, ignored) && extension_of(file) != ".json")
            refuse_other_models(text, file);
        throw;
    }
}

std::string model_scene_members(const std::filesystem::path& file, const std::string& spelling,
                                const ModelOptions& options, std::vector<std::string>& warnings) {
    if (!is_model_name(file)) {
        refuse_other_models(read_file(file), file);
        throw InputError(file.string() +
                         ": a model's name must end in .glb, .gltf, .vrm, .obj, .usd, .usda, .usdc or .usdz");
    }
    Assets assets;
    for (const std::filesystem::path& folder : options.allow_files) assets.allow_files(folder);
    StudioSetup setup = plan_studio(file, options, {}, assets);
    warnings = assets.unique_warnings();
    warn_unless_denoised(setup, warnings);
    setup.file = spelling;
    return scene_members(setup);
}

}  // namespace smear
