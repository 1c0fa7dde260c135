#pragma once

#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>

#include "loader/read_links.hpp"
#include "studio/load_scene.hpp"
#include "support/temp_folder.hpp"

namespace smear {

/// A scene with a plain camera and these further members.
inline std::string scene_with(std::string_view members) {
    return fmt::format(R"({{"camera": {{"look_from": [0, 0, 5], "look_at": [0, 0, 0]}}, {}}})", members);
}

/// A scene of one node, named "n", with this transform.
inline std::string scene_of_transform(std::string_view transform) {
    return scene_with(fmt::format(R"("graph": [{{"name": "n", "transform": {}}}])", transform));
}

inline std::string json_of(const Vec3d& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

/// Loads a scene that names no other file by a relative path. Errors call it scene.json.
inline LoadedScene load_scene_text(std::string_view json, std::optional<Dialect> dialect = std::nullopt) {
    const TempFolder folder;
    return load_scene(folder.write("scene.json", json), dialect);
}

inline Pose pose_of(const LoadedScene& loaded, double time, std::string_view node = "n") {
    return loaded.whole.rig->world_pose(find_node(*loaded.whole.rig, node), time);
}

}  // namespace smear
