#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "farm/farm.hpp"
#include "regression/image_suite.hpp"
#include "sequence/denoise_files.hpp"
#include "studio/load_scene.hpp"

namespace smear {

// Each command returns one of these two, or throws: `main` prints the message, and exits 2 for an `InputError` and 3
// for an `OutputError`. An empty path or list is an option that was not given.
inline constexpr int exit_done = 0;
inline constexpr int exit_images_differ = 1;

/// SCENE, and the options that say how to read it.
struct SceneArgument {
    std::filesystem::path file;
    std::optional<Dialect> dialect;
    std::vector<JsonEdit> edits;
    ModelOptions model;
};

/// Loads the scene for `job`, or for no rendering at all, and prints its warnings to standard error. It uses no more
/// threads than `--threads` or else the scene allows.
LoadedScene open_scene(const SceneArgument& scene, const JobOptions* job = nullptr);

/// The node of that name, or `no_node` for the camera if there is no name.
NodeId chosen_node(const LoadedScene& loaded, const Rig& rig, const std::optional<std::string>& name);

struct RenderOptions {
    SceneArgument scene;
    JobOptions job;
    std::filesystem::path stats;
    bool quiet = false;
};
int run_render(const RenderOptions& options);

struct ViewOptions {
    SceneArgument scene;
    std::optional<int> threads;
    /// 0 is any.
    int port = 0;
    bool opens = true;
};
/// Ends only when it is interrupted.
int run_view(const ViewOptions& options);

struct CheckOptions {
    SceneArgument scene;
    bool json = false;
};
int run_check(const CheckOptions& options);

struct PoseOptions {
    SceneArgument scene;
    /// Not set for `--camera`.
    std::optional<std::string> node;
    /// Finite, and at least one.
    std::vector<double> times;
};
int run_pose(const PoseOptions& options);

struct PlotOptions {
    SceneArgument scene;
    /// Neither is set for `--camera`.
    std::optional<std::string> node;
    std::optional<std::string> track;
    std::filesystem::path output;
};
int run_plot(const PlotOptions& options);

struct DiffOptions {
    std::filesystem::path image;
    std::filesystem::path reference;
    std::filesystem::path heat_map;
    bool json = false;
    /// Finite and not negative.
    std::optional<double> max_rmse;
};
int run_diff(const DiffOptions& options);

struct TestOptions {
    SuiteOptions suite;
    std::filesystem::path report;
    std::filesystem::path junit;
};
int run_test(const TestOptions& options);

struct MergeOptions {
    std::vector<std::filesystem::path> parts;
    std::filesystem::path output;
    bool half = false;
};
int run_merge(const MergeOptions& options);

int run_denoise(const DenoiseOptions& options);

struct FarmOptions {
    SceneArgument scene;
    /// Its `render_command` holds only the options, and its `sbatch` nothing.
    FarmRequest request;
    /// Those after `--`.
    std::vector<std::string> sbatch_words;
    bool wait = false;
    bool dry_run = false;
};
int run_farm(const FarmOptions& options);

struct LinkOptions {};
/// Renders for the Blender add-on, until standard input ends.
int run_link(const LinkOptions& options);

struct InitOptions {
    std::filesystem::path scene = "scene.json";
    /// The model to make a scene of.
    std::filesystem::path from;
    ModelOptions model;
};
int run_init(const InitOptions& options);

}  // namespace smear
