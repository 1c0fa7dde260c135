#include "loader/read_camera.hpp"

#include "loader/read_motion.hpp"
#include "scene/fields.hpp"

namespace smear {
namespace {

/// The sine of the least angle between `vup` and a still camera's view.
constexpr double least_tilt_sine = 1e-9;

/// A moving camera may pass through these, so they are refused only if they hold at every key.
void check_view(const JsonCursor& json, const CameraSetup& camera) {
    struct Axes {
        Vec3d sight;
        Vec3d up;
    };
    std::vector<Axes> poses{{camera.look_at.fixed - camera.look_from.fixed, camera.vup.fixed}};
    for (const Drive* drive : {&camera.look_from, &camera.look_at, &camera.vup}) {
        if (!drive->motion) continue;
        for (const double key_time : drive->motion->key_times()) {
            for (const double time : {key_time, min(drive->next_break(key_time), key_time + 1)})
                poses.push_back({camera.look_at.at(time) - camera.look_from.at(time), camera.vup.at(time)});
        }
    }
    if (std::ranges::all_of(poses, [](const Axes& pose) { return pose.sight == Vec3d{}; })) {
        json.find("look_at").value_or(json).fail(
            "look_at is the same point as look_from, so the camera looks at itself; move one of them");
    }
    const auto has_no_up = [](const Axes& pose) {
        return length(cross(pose.sight, pose.up)) <= least_tilt_sine * length(pose.sight) * length(pose.up);
    };
    if (std::ranges::all_of(poses, has_no_up)) {
        json.find("vup").value_or(json).fail(
            "vup is zero or lies along the view direction; set it across the view, such as [0, 0, -1] to look straight "
            "down");
    }
}

}  // namespace

void read_camera(const JsonCursor& json, const Reading& reading, NodeReferences& references, CameraSetup& camera) {
    allow_fields(json,
                 {"shutter_open", "shutter_close", "keyframes", "loop", "bounce", "spring", "gate", "follow", "parent"},
                 camera_fields);
    read_drives(json, camera_fields, camera.drives(), reading);
    if (const std::optional<JsonCursor> parent = json.find("parent")) references.add(*parent, camera.parent);

    const std::optional<JsonCursor> follow = json.find("follow");
    if (follow) follow->allow_keys({"look_from", "look_at"});
    for (const int point : {0, 1}) {
        const std::string_view name = camera_fields[point].name;
        if (follow && follow->has(name)) {
            camera.follow[point] = read_follow(follow->at(name), sets_field(json, name), reading, references);
        } else if (!sets_field(json, name)) {
            json.fail("the key \"" + std::string(name) + "\" is missing; add it");
        }
    }
    if (!camera.follow[0] && !camera.follow[1]) check_view(json, camera);
}

}  // namespace smear
