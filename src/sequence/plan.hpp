#pragma once

#include <span>
#include <string>

#include "compile/origin.hpp"
#include "loader/loaded_scene.hpp"
#include "sequence/job_options.hpp"

namespace smear {

/// The files that one output path stands for.
struct Target {
    /// Text before, between and after the places for the frame's number, and each place's width.
    std::vector<std::string> pieces;
    std::vector<std::size_t> digits;
    /// If set, the images are only the frames of this video.
    std::filesystem::path video;

    [[nodiscard]] std::filesystem::path path(int frame) const;
    [[nodiscard]] bool is_exr() const;
    /// Whether its files are the frames of a video that has more than 8 bits, also when a farm's task writes them.
    [[nodiscard]] bool feeds_deep_video() const;
};

/// The frames of one layer, or of the whole scene, and where they go.
struct Shot {
    const Scene* scene = nullptr;
    /// Empty for the whole scene.
    std::string layer;
    /// With the command line's choices over the scene's.
    RenderSettings settings;
    std::vector<int> frames;
    /// One picture serves for every frame.
    bool still = false;
    std::vector<Target> targets;
    /// Of its images, after any crop.
    ImageSize size;
    /// The scene asks for denoising, and the kind of output rules it out.
    bool drops_denoising = false;
    /// For its stamps.
    std::shared_ptr<const OriginChooser> origins;
};

/// For a layer of that name. Throws `InputError` unless it is an image or a video.
Target parse_target(const std::filesystem::path& output, const std::string& layer);

bool is_video(const std::filesystem::path& file);
/// The output path for the frames that a video is made from.
std::filesystem::path video_frames_path(const std::filesystem::path& video);

/// Throws an `InputError` that says which frames there are, unless `frame` is one of them.
void check_frame(const LoadedScene& loaded, int frame);

/// Those that the options name, each checked, or else all that the scene has.
std::vector<int> frames_for(const LoadedScene& loaded, const JobOptions& options);

/// The scene's settings with the options' choices over them. The result is not checked.
RenderSettings settings_for(const Scene& scene, const JobOptions& options);

/// Throws `InputError` for options that do not fit the scene or each other. The shots point into `loaded`.
std::vector<Shot> plan_shots(const LoadedScene& loaded, const JobOptions& options);

}  // namespace smear
