#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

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
    /// Every file that was read, or looked for and missed with a warning: once each, in a fixed order, `file` first.
    std::vector<std::filesystem::path> inputs;
    /// Each names its file and place.
    std::vector<std::string> warnings;
};

/// Reads a scene and all that it names, or throws `InputError`. `dialect` overrides the scene's own.
LoadedScene load_scene(const std::filesystem::path& file, std::optional<Dialect> dialect = std::nullopt);

}  // namespace smear
