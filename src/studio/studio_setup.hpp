#pragma once

#include <optional>
#include <string>

#include "loader/loaded_scene.hpp"

namespace smear {

enum class Lighting {
    /// The model's own lights.
    own,
    studio,
    /// The studio's key light, through the walls of a model that would keep it out.
    indoors,
    /// None, for a model that shows its own colours.
    unlit
};

/// The choices that make a scene of a model file.
struct StudioSetup {
    /// As the scene spells it.
    std::string file;
    /// Of its node.
    std::string_view type = "gltf";
    /// What a USD stage asks for.
    StageShot shot{.shutter = R"("shutter_angle": 180)"};
    /// It has no materials of its own, and gets a pleasant one.
    bool is_bare = false;
    /// Its box over the whole animation. Lengths are written to a ten-thousandth of this.
    Box3d box;

    int width = 800;
    int height = 450;
    double fps = 24;
    /// 0 for a still.
    double frames = 0;
    std::optional<double> turntable_seconds;
    /// Its animation starts again while the turntable is still turning.
    bool repeats = false;

    /// With neither of these, the scene leaves the choice to the loader.
    std::optional<std::string> camera_name;
    std::optional<CameraState> camera;

    Lighting lighting = Lighting::own;
    /// The degrees by which the studio's light is turned.
    double studio_heading = 0;
    bool has_ground = false;
    double exposure_stops = 0;
    /// If not, it takes more samples.
    bool is_denoised = true;
};

/// The members of the scene's JSON object, each on lines of its own. The model is always within /graph/0.
std::string scene_members(const StudioSetup& setup);

}  // namespace smear
