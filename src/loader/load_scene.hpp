#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "json/json_pointer.hpp"
#include "loader/written_track.hpp"
#include "scene/scene.hpp"

namespace smear {

class Assets;

enum class Dialect { smear, skewer };

/// One file of `layers`, with the context and the main file's own graph.
struct Layer {
    /// The file's name, less its folder and extension.
    std::string name;
    Scene scene;
    /// One picture serves for every frame.
    bool still = false;
};

/// A camera in one of a scene's glTF files.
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
    Dialect dialect = Dialect::smear;
    /// All layers in one picture.
    Scene whole;
    /// Empty for a scene without `layers`. They share meshes and textures with `whole`.
    std::vector<Layer> layers;
    /// Of the bytes of every file that was read, and not of their names, and of any edits.
    std::uint64_t fingerprint = 0;
    /// The same, but blind to comments, layout, keyframes, grids, and the settings that change no pixel.
    std::uint64_t structure = 0;
    /// Each names its file and place.
    std::vector<std::string> warnings;
    std::vector<WrittenTrack> tracks;

    std::vector<ModelCamera> cameras;
    /// The names of all the animations in its glTF files, and the seconds that the longest of those that play takes.
    std::vector<std::string> animations;
    double animation_seconds = 0;
    /// For a model that stands in for a scene: its files, among which a texture may well have the model's own name.
    std::vector<std::filesystem::path> model_files;
};

/// How to read models. All but the last are for a model that stands in for a scene, and a scene refuses the first two.
struct ModelOptions {
    std::optional<double> fps;
    std::optional<double> turntable_seconds;
    /// The width and height that it will be rendered at, if not its own.
    std::optional<std::pair<int, int>> size;
    /// Whether to find its exposure, which takes a few tiny renders.
    bool meters = true;
    /// Folders below which any model may read, besides its own and the scene's.
    std::vector<std::filesystem::path> allow_files;
};

/// Reads a scene and all that it names, or makes one of a glTF or OBJ file, or throws `InputError`. `dialect`
/// overrides the scene's own, and `edits` change its main file first.
LoadedScene load_scene(const std::filesystem::path& file, std::optional<Dialect> dialect = std::nullopt,
                       std::span<const JsonEdit> edits = {}, const ModelOptions& model = {});

/// The same, with files that `assets` may have decoded already.
LoadedScene load_scene(const std::filesystem::path& file, std::optional<Dialect> dialect,
                       std::span<const JsonEdit> edits, const ModelOptions& model, Assets& assets);

/// The members of the JSON object of the scene that a model makes, which names it as `spelling`.
std::string model_scene_members(const std::filesystem::path& file, const std::string& spelling,
                                const ModelOptions& options, std::vector<std::string>& warnings);

/// The files that a scene lists under `layers` and `context`, found without loading it.
std::vector<std::filesystem::path> layer_files(const std::filesystem::path& file, std::span<const JsonEdit> edits = {});

}  // namespace smear
