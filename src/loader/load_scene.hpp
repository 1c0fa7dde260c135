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

enum class Dialect { smear, skewer };

/// One file of `layers`, with the context and the main file's own graph.
struct Layer {
    /// The file's name, less its folder and extension.
    std::string name;
    Scene scene;
    /// One picture serves for every frame.
    bool still = false;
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
    /// Each names its file and place.
    std::vector<std::string> warnings;
    std::vector<WrittenTrack> tracks;
};

/// Reads a scene and all that it names, or throws `InputError`. `dialect` overrides the scene's own, and
/// `edits` change its main file first.
LoadedScene load_scene(const std::filesystem::path& file, std::optional<Dialect> dialect = std::nullopt,
                       std::span<const JsonEdit> edits = {});

/// The files that a scene lists under `layers` and `context`, found without loading it.
std::vector<std::filesystem::path> layer_files(const std::filesystem::path& file, std::span<const JsonEdit> edits = {});

}  // namespace smear
