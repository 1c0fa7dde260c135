#include "loader/read_camera.hpp"

#include "loader/read_motion.hpp"

namespace smear {
namespace {

constexpr std::array<std::string_view, 6> camera_fields{"look_from", "look_at",         "vup",
                                                        "vfov",      "aperture_radius", "focus_distance"};
/// The sine of the least angle between `vup` and a still camera's view.
constexpr double least_tilt_sine = 1e-9;

void read_camera_fields(const JsonCursor& json, bool as_rates, Channels& channels) {
    for (const int field : {look_from_field, look_at_field, vup_field})
        channels.set_field(field, json.vec3(camera_fields[field], channels.field(field)));
    constexpr std::array<NumberRange, 3> lens_ranges{
        {{0, 180, true, true}, NumberRange::not_negative(), NumberRange::positive()}};
    for (int i = 0; i < 3; ++i) {
        double& value = channels[3 * lens_field + i];
        value = json.number(camera_fields[lens_field + i], value, as_rates ? NumberRange{} : lens_ranges[i]);
    }
}

/// A moving camera may pass through these, so they are refused only if they hold at every key.
void check_view(const JsonCursor& json, const Drive& drive) {
    std::vector<Channels> poses{drive.fixed};
    for (const double time : drive.motion ? drive.motion->key_times() : std::vector<double>{}) {
        poses.push_back(drive.at(time).channels);
        poses.push_back(drive.at(min(drive.motion->next_break(time), time + 1)).channels);
    }
    const auto sight = [](const Channels& pose) { return pose.field(look_at_field) - pose.field(look_from_field); };
    if (std::ranges::all_of(poses, [&](const Channels& pose) { return sight(pose) == Vec3d{}; })) {
        json.find("look_at").value_or(json).fail(
            "look_at is the same point as look_from, so the camera looks at itself; move one of them");
    }
    const auto has_no_up = [&](const Channels& pose) {
        return length(cross(sight(pose), pose.field(vup_field))) <=
               least_tilt_sine * length(sight(pose)) * length(pose.field(vup_field));
    };
    if (std::ranges::all_of(poses, has_no_up)) {
        json.find("vup").value_or(json).fail(
            "vup is zero or lies along the view direction; set it across the view, such as [0, 0, -1] to look straight "
            "down");
    }
}

}  // namespace

void read_camera(const JsonCursor& json, const Reading& reading, NodeReferences& references, CameraSetup& camera) {
    json.allow_keys(
        {"shutter_open", "shutter_close", "keyframes", "loop", "bounce", "spring", "gate", "follow", "parent"},
        camera_fields);
    Channels defaults;
    const CameraState usual;
    defaults.set_field(vup_field, usual.vup);
    defaults.set_field(lens_field, {usual.vfov, usual.aperture_radius, usual.focus_distance});
    camera.drive = read_drive(json, {camera_fields, read_camera_fields, 6, false}, defaults, reading);
    if (const std::optional<JsonCursor> parent = json.find("parent")) references.add(*parent, camera.parent);

    const std::optional<JsonCursor> follow = json.find("follow");
    if (follow) follow->allow_keys({"look_from", "look_at"});
    for (const int point : {look_from_field, look_at_field}) {
        const std::string_view name = camera_fields[point];
        if (follow && follow->has(name)) {
            camera.follow[point] = read_follow(follow->at(name), sets_field(json, name), reading, references);
        } else if (!sets_field(json, name)) {
            json.fail("the key \"" + std::string(name) + "\" is missing; add it");
        }
    }
    if (!camera.follow[0] && !camera.follow[1]) check_view(json, camera.drive);
}

}  // namespace smear
