#include "loader/read_camera.hpp"

#include <fmt/core.h>

#include "loader/read_links.hpp"
#include "loader/read_motion.hpp"
#include "scene/fields.hpp"

namespace smear {

namespace {

void read_focus(const JsonCursor& json, CameraSetup& camera) {
    const std::optional<JsonCursor> focus = json.find("focus_on");
    if (!focus) return;
    camera.focus = std::make_unique<Link>(Link{.target_name = std::string(focus->string())});
    if (sets_field(json, "focus_distance")) focus->warn("takes the place of focus_distance; remove one of the two");
}

Optics read_optics(const JsonCursor& json) {
    Optics optics{json.number("pixel_aspect", 1), json.integer("aperture_blades", 0, 0, 1000),
                  json.number("aperture_rotation", 0), json.number("aperture_ratio", 1)};
    const std::optional<JsonCursor> panorama = json.find("panorama");
    if (!panorama) return optics;
    using Kind = Panorama::Kind;
    panorama->allow_keys({"type", "vfov", "fov"});
    const Panorama usual;
    optics.panorama = {panorama->choice("type", usual.kind,
                                        {{"equirectangular", Kind::equirectangular},
                                         {"equidistant", Kind::equidistant},
                                         {"equisolid", Kind::equisolid}}),
                       panorama->number("vfov", usual.vfov), panorama->number("fov", usual.fov)};
    if (optics.panorama->kind == Kind::equirectangular && panorama->has("fov"))
        panorama->at("fov").warn("has no effect but on a fisheye; set vfov");
    if (sets_field(json, "vfov"))
        json.find("vfov").value_or(json).warn("vfov has no effect on a panorama; set panorama.vfov");
    return optics;
}

/// Whether `json` gives that field anywhere, even on an open gate.
bool gives_field(const JsonCursor& json, std::string_view field) {
    return sets_field(json, field) || (json.has("gate") && json.at("gate").at("open").has(field));
}

void read_used_camera(const JsonCursor& json, CameraSetup lens, SceneBuilder& builder) {
    const JsonCursor use = json.at("use");
    for (const std::string_view key :
         {"look_from", "look_at", "vup", "vfov", "ortho_height", "clip_start", "panorama", "follow", "parent"}) {
        if (gives_field(json, key))
            json.find(key).value_or(use).fail(
                fmt::format("use and {} exclude each other, since the file's camera has its own place and view", key));
    }
    builder.use_camera(std::string(use.string()), std::move(lens), json.place());
}

}  // namespace

void read_camera(const JsonCursor& json, const ReadContext& reading, SceneBuilder& builder) {
    allow_fields(
        json,
        {"shutter_open", "shutter_close", "keyframes", "loop", "bounce", "spring", "gate", "follow", "parent",
         "focus_on", "use", "pixel_aspect", "aperture_blades", "aperture_rotation", "aperture_ratio", "panorama"},
        camera_fields);
    CameraSetup camera{.optics = read_optics(json)};
    read_animated_values(json, camera_fields, camera.animated_values(), reading);
    read_focus(json, camera);
    if (json.has("use")) return read_used_camera(json, std::move(camera), builder);
    camera.orthographic = gives_field(json, "ortho_height");
    if (camera.orthographic && gives_field(json, "vfov"))
        json.find("vfov").value_or(json).warn("vfov has no effect on a camera that has ortho_height");
    std::optional<std::string> parent_name;
    if (const std::optional<JsonCursor> parent = json.find("parent")) parent_name = parent->string();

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
