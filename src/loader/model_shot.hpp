#pragma once

#include <optional>
#include <string>

#include "scene/rig.hpp"

namespace smear {

/// The choices that make a scene of a model file.
struct ModelShot {
    /// As the scene spells it.
    std::string file;
    bool is_gltf = true;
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

    /// The studio's light, turned by this many degrees; none for a model that has its own.
    std::optional<double> studio_heading;
    bool has_ground = false;
    double exposure_stops = 0;
    /// If not, it takes more samples.
    bool is_denoised = true;
};

/// The members of the scene's JSON object, each on lines of its own. The model is always within /graph/0.
std::string scene_members(const ModelShot& shot);

}  // namespace smear
