#include "regression/image_suite.hpp"

#include <fmt/core.h>

#include <numeric>
#include <set>

#include "base/files.hpp"
#include "base/frame_list.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "blender/blend_file.hpp"
#include "image/image_file.hpp"
#include "image/png.hpp"
#include "loader/scene_loader.hpp"
#include "regression/noisy_render.hpp"
#include "regression/reference.hpp"
#include "smear/compare.hpp"
#include "smear/error.hpp"
#include "smear/image_file.hpp"
#include "studio/load_within_threads.hpp"

namespace smear {
namespace {

namespace fs = std::filesystem;

/// A test uses another random stream than its reference, so that it cannot pass merely because the seeds are equal.
constexpr std::uint64_t reference_stream = 1, test_stream = 2;

std::vector<fs::path> find_scenes(const fs::path& folder, std::span<const JsonEdit> edits) {
    std::error_code error;
    std::vector<fs::path> scenes;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
        const std::string name = lower_case(entry.path().filename().string());
        if ((name.ends_with(".json") || is_blend_name(name)) && !name.ends_with(".schema.json") &&
            !name.starts_with('.') && !entry.is_directory())
            scenes.push_back(entry.path());
    }
    if (error) throw InputError(fmt::format("{}: cannot read the folder: {}", folder.string(), error.message()));
    std::set<fs::path> parts;
    for (const fs::path& scene : scenes) {
        if (is_blend_name(scene)) continue;
        try {
            for (const fs::path& part : layer_files(scene, edits)) parts.insert(fs::weakly_canonical(part, error));
        } catch (const InputError&) {
            // It stays in the list, and is reported when it is loaded.
        }
    }
    std::erase_if(scenes, [&](const fs::path& scene) { return parts.contains(fs::weakly_canonical(scene, error)); });
    std::ranges::sort(scenes);
    std::set<fs::path> stems;
    for (const fs::path& scene : scenes) {
        if (!stems.insert(scene.stem()).second)
            throw InputError(scene.string() +
                             ": another scene has the same name, and would share its references; rename one");
    }
    return scenes;
}

/// The references that none of `scenes` would be checked against.
std::set<fs::path> find_orphans(const fs::path& folder, std::span<const fs::path> scenes) {
    std::set<std::string> names;
    for (const fs::path& scene : scenes) names.insert(scene.stem().string());
    std::set<fs::path> orphans;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        const std::optional<std::string> name = scene_of_reference(entry.path());
        if (name && !name->starts_with('.') && !names.contains(*name)) orphans.insert(entry.path());
    }
    return orphans;
}

class Suite {
public:
    Suite(const SuiteOptions& options, Reporter& reporter)
        : options_(options), reporter_(reporter), scenes_(find_scenes(options.folder, options.edits)) {
        std::size_t references = 0;
        for (const fs::path& scene : scenes_) references += referenced_frames(scene).size();
        has_references_ = references > 0;
        false_alarm_rate_ = suite_false_alarm_rate / static_cast<double>(max<std::size_t>(references, 1));
    }

    std::vector<SuiteCase> run() {
        for (const fs::path& file : find_orphans(options_.folder, scenes_)) {
            record({file.filename().string(), Verdict::error,
                    fmt::format("{}: the folder has no scene {}.json for this reference; restore the scene, or remove "
                                "the reference",
                                file.string(), scene_of_reference(file).value_or(""))});
        }
        if (scenes_.empty() && cases_.empty())
            throw InputError(options_.folder.string() + ": there are no scenes (.json or .blend files) in this folder");
        for (const fs::path& file : scenes_) {
            reporter_.progress(static_cast<double>(&file - scenes_.data()) / static_cast<double>(scenes_.size()),
                               file.filename().string());
            try {
                run_scene(load_within_threads(options_.threads, [&](const ThreadRunner& run) {
                    return load_scene(file, options_.dialect, options_.edits,
                                      {.trusts_scripts = options_.trusts_scripts}, run);
                }));
            } catch (const InputError& error) {
                record({file.stem().string(), Verdict::error, error.what()});
            }
        }
        if (cases_.empty()) {
            throw InputError(fmt::format("{}: no scene has any of the frames {}", options_.folder.string(),
                                         format_frame_list(options_.frames)));
        }
        return std::move(cases_);
    }

private:
    void record(SuiteCase result) {
        constexpr std::array<std::string_view, 4> labels{"ERROR", "FAIL", "pass", "updated"};
        reporter_.note(
            fmt::format("{} {}: {}", labels[static_cast<std::size_t>(result.verdict)], result.name, result.message));
        cases_.push_back(std::move(result));
    }

    [[nodiscard]] std::vector<int> frames_of(const LoadedScene& loaded) const {
        const Timeline& timeline = loaded.whole.timeline;
        if (options_.all_frames) {
            std::vector<int> frames(timeline.frame_count);
            std::iota(frames.begin(), frames.end(), timeline.first_frame);
            return frames;
        }
        if (!options_.frames.empty() && timeline.is_sequence) {
            std::vector<int> frames = options_.frames;
            std::erase_if(frames,
                          [&](int frame) { return frame < timeline.first_frame || frame > timeline.last_frame(); });
            // An update may be meant for another scene, and this one then keeps what it has.
            if (frames.empty() && (!options_.update || referenced_frames(loaded.file).empty()))
                check_frame(loaded, options_.frames.front());
            return frames;
        }
        if (std::vector<int> stored = referenced_frames(loaded.file); !options_.update && !stored.empty())
            return stored;
        const std::set<int> usual{timeline.first_frame, timeline.first_frame + timeline.frame_count / 2,
                                  timeline.last_frame()};
        return {usual.begin(), usual.end()};
    }

    void run_scene(const LoadedScene& loaded) {
        for (const std::string& warning : loaded.warnings) reporter_.warn(warning);
        const RenderSettings settings =
            settings_for(loaded.whole, {.size = options_.size, .seed = options_.seed, .threads = options_.threads});
        Renderer renderer(loaded.whole, settings.threads);
        const std::vector<int> frames = frames_of(loaded);
        for (const int frame : frames) {
            const Stopwatch clock;
            const fs::path file = reference_path(loaded.file, frame);
            SuiteCase result{loaded.file.stem().string() +
                                 (loaded.whole.timeline.is_sequence ? fmt::format(" frame {}", frame) : ""),
                             Verdict::updated, "wrote " + file.string()};
            std::error_code ignored;
            for (const fs::path& old : {failed_path(loaded, frame), heat_path(loaded, frame)}) fs::remove(old, ignored);
            if (options_.update) {
                remove_abandoned_files(std::array{file});
                check_writable(file);
                write_reference(file, render_with_noise(renderer, settings, frame, reference_stream), settings.display);
            } else {
                check(loaded, renderer, settings, frame, result);
            }
            result.seconds = clock.seconds();
            for (const std::string& warning : take_late_warnings(loaded.whole)) reporter_.warn(warning);
            record(std::move(result));
        }
        if (!options_.update || !options_.frames.empty()) return;
        for (const int frame : referenced_frames(loaded.file)) {
            if (std::ranges::binary_search(frames, frame)) continue;
            fs::remove(reference_path(loaded.file, frame));
            reporter_.note(fmt::format("removed {}, whose frame is no longer chosen",
                                       reference_path(loaded.file, frame).string()));
        }
    }

    static fs::path failed_path(const LoadedScene& loaded, int frame) {
        return beside_scene(loaded.file, "failed", frame, ".exr");
    }
    static fs::path heat_path(const LoadedScene& loaded, int frame) {
        return beside_scene(loaded.file, "heat", frame, ".png");
    }

    /// The command that makes the references that this run lacks or cannot read, such as that of `frame`, and removes
    /// none.
    [[nodiscard]] std::string update_command(const LoadedScene& loaded, int frame) const {
        std::string command = fmt::format("smear test {} --update", shell_quote(options_.folder.string()));
        if (options_.all_frames && !has_references_) {
            command += " --frames all";
        } else if (!options_.frames.empty() || has_references_) {
            std::vector<int> frames = frames_of(loaded);
            std::erase_if(frames,
                          [&](int other) { return other != frame && fs::exists(reference_path(loaded.file, other)); });
            command += " --frames " + format_frame_list(has_references_ ? frames : options_.frames);
        }
        if (options_.dialect) command += options_.dialect == Dialect::skewer ? " --dialect skewer" : " --dialect smear";
        if (options_.size) command += fmt::format(" --size {}x{}", options_.size->width, options_.size->height);
        for (const JsonEdit& edit : options_.edits) command += " --set " + shell_quote(edit.text());
        return command;
    }

    void check(const LoadedScene& loaded, Renderer& renderer, RenderSettings settings, int frame,
               SuiteCase& result) const {
        const fs::path file = reference_path(loaded.file, frame);
        const auto remedy = [&] { return "run: " + update_command(loaded, frame); };
        result.verdict = Verdict::failed;
        if (!fs::exists(file)) {
            result.message = fmt::format("there is no reference {}; to make it, {}", file.string(), remedy());
            return;
        }
        Reference reference;
        bool has_frame = false;
        try {
            check_frame(loaded, frame);
            has_frame = true;
            reference = decode_reference(read_file(file), file.string());
        } catch (const InputError& error) {
            result.verdict = Verdict::error;
            result.message = has_frame ? fmt::format("{}; restore the reference, or {}", error.what(), remedy())
                                       : fmt::format("{}; restore the frame, or run: rm -- {}", error.what(),
                                                     shell_quote(file.string()));
            return;
        }
        // With equal sample counts, test and reference have the same distribution, even where the noise is far from
        // normal.
        settings.max_samples = reference.samples_per_pixel;
        const Image image = render_with_noise(renderer, settings, frame, test_stream);
        const Comparison comparison = compare_images(image, reference.image, {.false_alarm_rate = false_alarm_rate_});
        const bool same_size = image.width == reference.image.width && image.height == reference.image.height;
        const Display reference_display = reference.display.value_or(settings.display);
        const std::string changes = display_changes(settings.display, reference_display);
        result.message = changes.empty()     ? comparison.summary
                         : comparison.passed ? changes
                                             : changes + "; " + comparison.summary;
        if (!same_size)
            result.message += fmt::format("; if the reference was made with --size, give --size {}x{}",
                                          reference.image.width, reference.image.height);
        if (options_.keeps_pictures) {
            result.render_png = encode_png(image, settings.display);
            result.reference_png = encode_png(reference.image, reference_display);
            if (same_size) result.heat_png = encode_png(heat_map(image, reference.image));
        }
        if (comparison.passed) {
            if (changes.empty()) result.verdict = Verdict::passed;
            return;
        }
        write_image(failed_path(loaded, frame), image);
        result.message += "; see " + failed_path(loaded, frame).string();
        if (!same_size) return;
        write_image(heat_path(loaded, frame), heat_map(image, reference.image));
        result.message += " and " + heat_path(loaded, frame).string();
    }

    const SuiteOptions& options_;
    Reporter& reporter_;
    std::vector<fs::path> scenes_;
    bool has_references_ = false;
    double false_alarm_rate_ = 0;
    std::vector<SuiteCase> cases_;
};

}  // namespace

std::vector<SuiteCase> run_suite(const SuiteOptions& options, Reporter& reporter) {
    if (options.size) check_image_size(options.size->width, options.size->height, "--size");
    return Suite(options, reporter).run();
}

}  // namespace smear
