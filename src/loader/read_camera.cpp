#include "loader/read_camera.hpp"

#include "loader/read_links.hpp"
#include "loader/read_motion.hpp"
#include "scene/fields.hpp"

namespace smear {

void read_camera(const JsonCursor& json, const Reading& reading, SceneBuilder& builder) {
    allow_fields(json,
                 {"shutter_open", "shutter_close", "keyframes", "loop", "bounce", "spring", "gate", "follow", "parent",
                  "focus_on"},
                 camera_fields);
    CameraSetup camera;
    read_drives(json, camera_fields, camera.drives(), reading);
    std::optional<std::string> parent_name;
    if (const std::optional<JsonCursor> parent = json.find("parent")) parent_name = parent->string();
    if (const std::optional<JsonCursor> focus = json.find("focus_on")) {
        camera.focus = std::make_unique<Link>(Link{.target_name = std::string(focus->string())});
        if (sets_field(json, "focus_distance")) focus->warn("takes the place of focus_distance; remove one of the two");
    }

    const std::optional<JsonCursor> follow = json.find("follow");
    if (follow) follow->allow_keys({"look_from", "look_at"});
    for (const int point : {0, 1}) {
        const std::string_view name = camera_fields[point].name;
        if (follow && follow->has(name)) {
            camera.follow[point] = read_follow(follow->at(name), sets_field(json, name), reading);
        } else if (!sets_field(json, name)) {
            json.fail("the key \"" + std::string(name) + "\" is missing; add it");
        }
    }
    builder.set_camera(std::move(camera), std::move(parent_name), json.place());
}

}  // namespace smear
