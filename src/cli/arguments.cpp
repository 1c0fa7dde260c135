#include "cli/arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "base/frame_list.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/option_values.hpp"
#include "json/json_cursor.hpp"
#include "scene/limits.hpp"

namespace smear {
namespace {

using Take = std::function<void(const std::string&)>;
constexpr int any_int = std::numeric_limits<int>::max();

/// An option with one value. Values are taken as text, so that they mean the same in every locale and never octal.
CLI::Option* add_value(CLI::App& command, const std::string& names, const std::string& form, const std::string& help,
                       const Take& take) {
    const CLI::callback_t callback = [=](const CLI::results_t& texts) {
        try {
            for (const std::string& text : texts) take(text);
        } catch (const InputError& error) {
            throw InputError(names.substr(names.rfind(',') + 1) + ": " + error.what());
        }
        return true;
    };
    return command.add_option(names, callback, help)->type_name(form)->expected(1);
}

CLI::Option* repeatable(CLI::Option* option) { return option->take_all(); }

CLI::Option* add_path(CLI::App& command, const std::string& names, const std::string& form, const std::string& help,
                      std::filesystem::path& path) {
    return add_value(command, names, form, help, [&path](const std::string& text) {
        if (text.empty()) throw InputError("the path is empty");
        path = text;
    });
}

/// One or more, with no name before them.
void add_paths(CLI::App& command, const std::string& name, const std::string& help,
               std::vector<std::filesystem::path>& paths) {
    add_value(command, name, "", help, [&paths](const std::string& text) { paths.emplace_back(text); })
        ->expected(1, -1)
        ->allow_extra_args()
        ->take_all()
        ->required();
}

CLI::Option* add_dialect(CLI::App& command, std::optional<Dialect>& dialect) {
    return add_value(command, "--dialect", "NAME", "smear, or skewer to read the scene as Skewer's program does",
                     [&](const std::string& text) { dialect = parse_dialect(text); });
}

CLI::Option* add_edits(CLI::App& command, std::vector<JsonEdit>& edits) {
    return repeatable(add_value(command, "--set", "POINTER=JSON",
                                "Replace or add a value of the scene, such as /camera/vfov=30. May be repeated",
                                [&](const std::string& text) { edits.push_back(JsonEdit::parse(text)); }));
}

CLI::Option* add_allowed_folders(CLI::App& command, const Take& take) {
    return repeatable(add_value(command, "--allow-files", "DIR",
                                "Let models read files below this folder too. May be repeated",
                                [take](const std::string& text) {
                                    if (std::error_code ignored; !std::filesystem::is_directory(text, ignored))
                                        throw InputError(text + ": there is no such folder");
                                    take(text);
                                }));
}

CLI::Option* add_trust(CLI::App& command, bool& trusts) {
    return command.add_flag("--trust", trusts, "Let a .blend run its own scripts and scripted drivers");
}

std::array<CLI::Option*, 3> add_model_options(CLI::App& command, ModelOptions& model) {
    using Text = const std::string&;
    return {add_value(command, "--fps", "N", "For a model: frames a second (default: 24)",
                      [&](Text text) { model.fps = parse_real(text, limits::fps.low, limits::fps.high); }),
            add_value(command, "--turntable", "S", "For a model: turn it once in this many seconds",
                      [&](Text text) { model.turntable_seconds = parse_real(text, 1e-6, max_magnitude); }),
            add_allowed_folders(command, [&](Text text) { model.allow_files.emplace_back(text); })};
}

/// Returns the options that say how to read it.
std::array<CLI::Option*, 6> add_scene(CLI::App& command, SceneArgument& scene) {
    add_path(command, "SCENE", "", "The scene's JSON file, a .blend, a USD stage, or a .glb, .gltf, .vrm or .obj model",
             scene.file)
        ->required();
    const auto [fps, turntable, allow_files] = add_model_options(command, scene.model);
    return {fps,
            turntable,
            allow_files,
            add_dialect(command, scene.dialect),
            add_edits(command, scene.edits),
            add_trust(command, scene.model.trusts_scripts)};
}

/// Returns the group of options, of which one must be given.
CLI::App& add_subject(CLI::App& command, std::optional<std::string>& node) {
    CLI::App& group = *command.add_option_group("Subject")->require_option(1);
    add_value(group, "--node", "NAME", "The node of this name", [&](const std::string& text) { node = text; });
    group.add_flag("--camera")->description("The camera");
    return group;
}

CLI::Option* add_size(CLI::App& command, std::optional<ImageSize>& size) {
    return add_value(command, "--size", "WxH", "The image's size",
                     [&](const std::string& text) { size = parse_size(text); });
}

CLI::Option* add_threads(CLI::App& command, std::optional<int>& threads) {
    return add_value(command, "--threads", "N", "For loading and rendering; 0 is every core, within any CPU quota",
                     [&](const std::string& text) { threads = parse_whole(text, 0, max_threads); });
}

/// A flag, so that the word after it is never taken for its value.
CLI::Option* add_denoise(CLI::App& command, const std::string& help, std::optional<Denoise>& mode) {
    return command.add_flag("--denoise{on}")->description(help)->each([&mode](const std::string& text) {
        mode = Place("--denoise").blaming("", [&] { return parse_denoise(text); });
    });
}

CLI::Option* add_bit_depth(CLI::App& command, int& bit_depth) {
    return add_value(command, "--bit-depth", "N", "8 or 16, for PNG files",
                     [&](const std::string& text) { bit_depth = parse_bit_depth(text); });
}

/// Returns the options that a farm hands on to its tasks as they are.
std::vector<CLI::Option*> add_job(CLI::App& command, JobOptions& job) {
    using Text = const std::string&;
    repeatable(
        add_value(command, "-o,--output", "PATH",
                  "A .png, .exr, .mp4, .mov, .webm or .gif; #### is the frame and {layer} the layer. May be repeated",
                  [&](Text text) { job.outputs.emplace_back(text); }));
    add_value(command, "--frames", "LIST", "Such as 7, 0..23, 0-23x2 or 1,5,8-10 (default: all)",
              [&](Text text) { job.frames = parse_frame_list(text); });
    return {
        add_value(command, "--spp", "N", "Samples per pixel",
                  [&](Text text) { job.samples_per_pixel = parse_whole(text, 1, max_samples_per_pixel); }),
        add_size(command, job.size),
        add_value(command, "--seed", "N", "Picks the noise", [&](Text text) { job.seed = parse_seed(text); }),
        add_threads(command, job.threads),
        add_value(command, "--passes", "LIST", fmt::format("Any of {}", fmt::join(pass_names(), ",")),
                  [&](Text text) { job.passes = parse_passes(text); }),
        add_denoise(
            command,
            "Clean each frame and steady it against its neighbours; =frame only cleans, and =off overrides the scene",
            job.denoise),
        command.add_flag("--overwrite", job.overwrite, "Replace a video even if it then has fewer of its frames"),
        command.add_flag("--deep", job.deep, "Write deep EXR files"),
        command.add_flag("--half", job.half, "Store EXR colour in 16 bits"),
        add_bit_depth(command, job.bit_depth),
        add_value(command, "--time-limit", "S", "Seconds for each frame",
                  [&](Text text) { job.time_limit = parse_real(text, 1e-6, max_magnitude); }),
        add_value(command, "--samples", "A..B", "Only these samples, counted from 0, for smear merge",
                  [&](Text text) { job.samples = parse_sample_range(text); }),
        add_value(command, "--crop", "X,Y,W,H", "Only these pixels, from the top left",
                  [&](Text text) { job.crop = parse_crop(text); })};
}

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "smear " SMEAR_VERSION);
        app_.require_subcommand(0, 1);
        app_.footer(
            "Exit status: 0 done; 1 images differ; 2 bad usage or input; 3 could not write or finish; 130 or 143 "
            "interrupted.");
        add_render();
        add_view();
        add_scene_queries();
        add_image_commands();
        add_farm();
        add_init();
        add_command("link", "Render for the Blender add-on", run_link, link_).group("");
    }

    int run(std::vector<std::string> words) {
        if (!words.empty() && words.front() == "farm") {
            const auto dashes = std::ranges::find(words, "--");
            if (dashes != words.end()) farm_.sbatch_words.assign(dashes + 1, words.end());
            words.erase(dashes, words.end());
        }
        try {
            app_.parse(std::vector<std::string>(words.rbegin(), words.rend()));
        } catch (const CLI::Success& request) {
            return app_.exit(request);
        } catch (const CLI::ParseError& error) {
            throw InputError(explain(error));
        }
        if (app_.get_subcommands().empty()) throw InputError("a command is needed\n" + app_.help());
        return runners_.at(app_.get_subcommands().front())();
    }

private:
    template <class Options>
    CLI::App& add_command(const std::string& name, const std::string& help, int (*runner)(const Options&),
                          const Options& options) {
        CLI::App* command = app_.add_subcommand(name, help);
        runners_[command] = [runner, &options] { return runner(options); };
        return *command;
    }

    void add_render() {
        JobOptions& job = render_.job;
        CLI::App& command = add_command("render", "Render a scene to images or video", run_render, render_);
        add_scene(command, render_.scene);
        add_job(command, job);
        add_value(command, "--frame", "N", "One frame, under the output's exact name", [&job](const std::string& text) {
            job.frames = {parse_whole(text, -any_int, any_int)};
            job.single_frame = true;
        })->excludes("--frames");
        command.add_flag("--resume", job.resume, "Keep the frames that are whole and up to date");
        command.add_flag("--no-stills", job.no_stills, "Leave out the layers that are rendered once for all frames");
        add_path(command, "--stats", "FILE.json", "Write each frame's times, rays and memory", render_.stats);
        command.add_flag("--quiet", render_.quiet, "Print only warnings and errors");
    }

    void add_view() {
        CLI::App& command = add_command("view", "Show a scene in the browser, and follow its edits", run_view, view_);
        add_scene(command, view_.scene);
        add_value(command, "--port", "N", "Where to listen, on this machine alone (default: any that is free)",
                  [this](const std::string& text) { view_.port = parse_whole(text, 0, 65535); });
        command.add_flag_callback(
            "--no-open", [this] { view_.opens = false; }, "Print the address, but open no browser");
        add_threads(command, view_.threads);
    }

    void add_scene_queries() {
        CLI::App& check =
            add_command("check", "Load a scene and all that it names, and render nothing", run_check, check_);
        add_scene(check, check_.scene);
        check.add_flag("--json", check_.json, "Print JSON");

        CLI::App& pose = add_command("pose", "Print where a node or the camera is, as JSON", run_pose, pose_);
        add_scene(pose, pose_.scene);
        add_subject(pose, pose_.node);
        repeatable(add_value(pose, "--time", "T", "In seconds. May be repeated", [this](const std::string& text) {
            pose_.times.push_back(parse_real(text, -max_magnitude, max_magnitude));
        }))->required();

        CLI::App& plot = add_command("plot", "Draw a node's or the camera's motion, or a track", run_plot, plot_);
        add_scene(plot, plot_.scene);
        add_value(add_subject(plot, plot_.node), "--track", "POINTER",
                  "The track at this JSON pointer, or at FILE#POINTER in a layer",
                  [this](const std::string& text) { plot_.track = text; });
        add_path(plot, "-o,--output", "FILE.svg", "The drawing", plot_.output)->required();
    }

    void add_image_commands() {
        CLI::App& diff = add_command("diff", "Compare two images", run_diff, diff_);
        add_path(diff, "IMAGE", "", "A PNG or EXR file", diff_.image)->required();
        add_path(diff, "REFERENCE", "", "What it should be", diff_.reference)->required();
        add_path(diff, "-o,--output", "HEATMAP.png", "Draw where they differ", diff_.heat_map);
        diff.add_flag("--json", diff_.json, "Print JSON");
        add_value(diff, "--max-rmse", "X", "Pass within this error",
                  [this](const std::string& text) { diff_.max_rmse = parse_real(text, 0, max_magnitude); });

        SuiteOptions& suite = test_.suite;
        CLI::App& test =
            add_command("test", "Check a folder of scenes against their reference images", run_test, test_);
        add_path(test, "FOLDER", "", "Holds the scenes and their references", suite.folder)->required();
        add_dialect(test, suite.dialect);
        add_edits(test, suite.edits);
        add_trust(test, suite.trusts_scripts);
        add_allowed_folders(test, [&](const std::string& text) {
            suite.edits.push_back({"/allow_files/-", json_quote(std::filesystem::absolute(text).string())});
        });
        test.add_flag("--update", suite.update, "Write the references");
        add_value(test, "--frames", "LIST", "The frames of animated scenes to store or check, or all",
                  [&](const std::string& text) {
                      suite.all_frames = lower_case(trim(text)) == "all";
                      if (!suite.all_frames) suite.frames = parse_frame_list(text);
                  });
        add_size(test, suite.size);
        add_threads(test, suite.threads);
        add_value(test, "--seed", "N", "Picks the noise",
                  [&](const std::string& text) { suite.seed = parse_seed(text); });
        add_path(test, "--report", "FILE.html", "Write a page with the pictures", test_.report);
        add_path(test, "--junit", "FILE.xml", "Write the results for a CI service", test_.junit);

        CLI::App& merge =
            add_command("merge", "Join renders of one frame that were split by --samples", run_merge, merge_);
        add_paths(merge, "PART", "EXR files", merge_.parts);
        add_path(merge, "-o,--output", "OUT.exr", "The whole frame", merge_.output)->required();
        merge.add_flag("--half", merge_.half, "Store colour in 16 bits");

        CLI::App& denoise =
            add_command("denoise", "Denoise frames that were rendered with --passes guides", run_denoise, denoise_);
        add_paths(denoise, "FRAME", "EXR files of one shot", denoise_.frames);
        add_path(denoise, "-o,--output", "PATH", "A .exr or .png; #### is the frame", denoise_.output)->required();
        denoise.add_flag_callback(
            "--alone", [this] { denoise_.mode = Denoise::frame; }, "Clean each frame without its neighbours");
        denoise.add_flag("--half", denoise_.half, "Store EXR colour in 16 bits");
        add_bit_depth(denoise, denoise_.bit_depth);
        add_threads(denoise, denoise_.threads);
    }

    void add_init() {
        CLI::App& command = add_command("init", "Write a small animated scene to start from", run_init, init_);
        add_path(command, "SCENE", "", "The file to make (default: scene.json)", init_.scene);
        CLI::Option* from =
            add_path(command, "--from", "MODEL", "Write the scene that this model or USD stage makes", init_.from);
        for (CLI::Option* option : add_model_options(command, init_.model)) option->needs(from);
    }

    void add_farm() {
        FarmRequest& request = farm_.request;
        CLI::App& command = add_command("farm", "Render a sequence as a Slurm job array", run_farm, farm_);
        const std::array<CLI::Option*, 6> of_scene = add_scene(command, farm_.scene);
        std::vector<CLI::Option*> handed_on = add_job(command, request.job);
        handed_on.insert(handed_on.end(), of_scene.begin(), of_scene.end());
        command.get_option("--output")->required();
        add_value(command, "--chunk", "N", "Frames for each task (default: 1, or 16 with --denoise)",
                  [&](const std::string& text) { request.chunk = parse_whole(text, 1, any_int); });
        add_value(command, "--at-once", "N", "The most tasks that run together (default: any number)",
                  [&](const std::string& text) { request.at_once = parse_whole(text, 1, any_int); });
        command.add_flag("--resume", request.job.resume,
                         "Let a video lose the frames that the shot no longer has; tasks always resume");
        command.add_flag("--wait", farm_.wait, "Wait for the frames, and name any that are missing");
        command.add_flag("--dry-run", farm_.dry_run, "Print the scripts, and submit nothing");
        command.footer("Whatever follows -- goes to sbatch.");
        command.callback([handed_on, &request] {
            for (const CLI::Option* option : handed_on) {
                for (const std::string& value : option->results())
                    request.render_command.push_back(option->get_name() + "=" + value);
            }
        });
    }

    /// The parser's message, with the nearest known word for an unknown one.
    std::string explain(const CLI::ParseError& error) {
        CLI::App& command = app_.get_subcommands().empty() ? app_ : *app_.get_subcommands().front();
        const std::string help =
            "\nFor the usage, run: smear " + (&command == &app_ ? "" : command.get_name() + " ") + "--help";
        const std::vector<std::string> extras = command.remaining();
        if (extras.empty() || (&command != &app_ && !extras.front().starts_with('-'))) return error.what() + help;
        std::vector<std::string> known;
        for (const CLI::Option* option : command.get_options()) {
            if (!option->get_lnames().empty() && extras.front().starts_with('-')) known.push_back(option->get_name());
        }
        for (const auto& entry : runners_) {
            if (&command == &app_ && !entry.first->get_group().empty()) known.push_back(entry.first->get_name());
        }
        const std::string word = extras.front().substr(0, extras.front().find('='));
        return word + (word.starts_with('-') ? ": unknown option; " : ": unknown command; ") +
               suggest(word, std::vector<std::string_view>(known.begin(), known.end())) + help;
    }

    CLI::App app_{"smear: a path tracer for animation, with exact motion blur", "smear"};
    std::map<const CLI::App*, std::function<int()>> runners_;
    RenderOptions render_;
    ViewOptions view_;
    CheckOptions check_;
    PoseOptions pose_;
    PlotOptions plot_;
    DiffOptions diff_;
    TestOptions test_;
    MergeOptions merge_;
    DenoiseOptions denoise_;
    FarmOptions farm_;
    InitOptions init_;
    LinkOptions link_;
};

}  // namespace

int run_command_line(int count, char** arguments) { return CommandLine().run({arguments + 1, arguments + count}); }

}  // namespace smear
