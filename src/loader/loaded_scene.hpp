#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "loader/written_track.hpp"
#include "scene/scene.hpp"

namespace smear {

/// One file of `layers`, with the context and the main file's own graph.
struct Layer {
    /// The file's name, less its folder and extension.
    std::string name;
    Scene scene;
    /// One picture serves for every frame.
    bool still = false;
};

/// What a USD stage says of how it is to be filmed.
struct StageShot {
    /// The time of its first frame, and how long all its frames last, which is 0 for a still.
    double start = 0;
    double seconds = 0;
    double fps = 24;
    /// 0 if it has no render settings.
    int width = 0;
    int height = 0;
    /// Members of a scene's `animation`, and further members of its `camera`, as JSON.
    std::string shutter;
    std::string lens;
    /// Its camera as `use` takes it, if it has one, and that camera's width over its height.
    std::string camera;
    double aspect = 0;
    /// Of any kind.
    bool has_lights = false;
    bool has_dome = false;
};

/// A camera in one of a scene's glTF files or stages.
struct ModelCamera {
    /// As `use` takes it.
    std::string name;
    /// As `NodeCamera::aspect`.
    double aspect = 0;
};

struct LoadedScene {
    std::filesystem::path file;
    /// Relative to the working directory; may be empty.
    std::filesystem::path output_dir;
    /// All layers in one picture.
    Scene whole;
    /// Empty for a scene without `layers`. They share meshes and textures with `whole`.
    std::vector<Layer> layers;
    /// Of the bytes of every file that was read, and not of their names, and of any edits.
    std::uint64_t fingerprint = 0;
    /// The same, but blind to comments, layout, keyframes, grids, and the settings that change no pixel.
    std::uint64_t structure = 0;
    /// To be hashed with either digest: it differs where the same files were interpreted in another way.
    std::string digest_salt;
    /// Each names its file and place.
    std::vector<std::string> warnings;
    std::vector<WrittenTrack> tracks;

    std::vector<ModelCamera> cameras;
    /// The names of all the animations in its glTF files, and the seconds that the longest of those that play takes.
    std::vector<std::string> animations;
    double animation_seconds = 0;
    /// Of the first stage in it.
    std::optional<StageShot> stage;
    /// For a model that stands in for a scene: its files, among which a texture may well have the model's own name.
    std::vector<std::filesystem::path> model_files;
};

}  // namespace smear
