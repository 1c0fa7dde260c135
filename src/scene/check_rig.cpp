#include <fmt/core.h>

#include "animation/keying.hpp"
#include "scene/checks.hpp"
#include "scene/fields.hpp"

namespace smear {
namespace {

/// The sine of the least angle between `vup` and a still camera's view.
constexpr double least_tilt_sine = 1e-9;

/// Rejects a degenerate view or up vector. An animated camera may pass through one, so only if it holds at every key.
void check_view(const CameraSetup& camera, const Place& place) {
    struct Axes {
        Vec3d sight;
        Vec3d up;
    };
    std::vector<Axes> poses{{camera.look_at.fixed - camera.look_from.fixed, camera.vup.fixed}};
    for (const AnimatedValue* animated : {&camera.look_from, &camera.look_at, &camera.vup}) {
        if (!animated->motion) continue;
        for (const double key_time : animated->motion->key_times()) {
            for (const double time : {key_time, min(animated->next_break(key_time), key_time + 1)})
                poses.push_back({camera.look_at.at(time) - camera.look_from.at(time), camera.vup.at(time)});
        }
    }
    if (std::ranges::all_of(poses, [](const Axes& pose) { return pose.sight == Vec3d{}; })) {
        place.fail("look_at",
                   "look_at is the same point as look_from, so the camera looks at itself; move one of them");
    }
    const auto has_no_up = [](const Axes& pose) {
        return length(cross(pose.sight, pose.up)) <= least_tilt_sine * length(pose.sight) * length(pose.up);
    };
    if (std::ranges::all_of(poses, has_no_up)) {
        place.fail(
            "vup",
            "vup is zero or lies along the view direction; set it across the view, such as [0, 0, -1] to look straight "
            "down");
    }
}

/// Only the fixed values are checked, since a motion was validated when it was made.
void check_animated_values(std::span<const Field> fields, std::span<const AnimatedValue* const> animated_values,
                           const Place& place) {
    for (std::size_t i = 0; i < fields.size(); ++i)
        check_value(fields[i], animated_values[i]->fixed, place, fields[i].name);
}

void check_optics(const CameraSetup& camera, const Place& place) {
    constexpr NumberRange ratios{1e-3, 1e3};
    const Optics& optics = camera.optics;
    place.check("pixel_aspect", optics.pixel_aspect, ratios);
    place.check("aperture_ratio", optics.aperture_ratio, ratios);
    place.check("aperture_rotation", optics.aperture_rotation);
    if (optics.aperture_blades != 0) place.check_integer("aperture_blades", optics.aperture_blades, {3, 1000});
    if (!camera.clip_start.motion && !camera.clip_end.motion && camera.clip_end.fixed.x < camera.clip_start.fixed.x)
        place.fail("clip_end", "must not be below clip_start");
    if (!optics.panorama) return;
    if (camera.orthographic)
        place.fail("panorama", "panorama and ortho_height exclude each other; keep one of the two");
    place.check("panorama/vfov", optics.panorama->vfov, {1e-6, 1e6});
    place.check("panorama/fov", optics.panorama->fov, {0, 3600, true});
}

}  // namespace

void check_node_count(double count, const Place& place) {
    if (count > most_nodes)
        place.fail("", fmt::format("{} nodes are beyond the limit of 10^7 in a scene; repeat fewer", count));
}

void check_transform(const NodeSetup& node, const Place& place) {
    check_animated_values(pose_fields, node.animated_values(), place);
    if (!node.matrix) return;
    if (node.composition != Composition::matrix) place.fail("matrix", "needs a node that multiplies matrices");
    const NodeSetup unset;
    for (std::size_t i = 0; i < pose_fields.size(); ++i) {
        if (node.animated_values()[i]->motion || node.animated_values()[i]->fixed != unset.animated_values()[i]->fixed)
            place.fail("matrix",
                       fmt::format("matrix and {} exclude each other; keep one of the two", pose_fields[i].name));
    }
    for (const Vec3d& column : node.matrix->columns) check_value({}, column, place, "matrix");
    check_value({}, node.matrix->translation, place, "matrix");
}

void check_camera(const CameraSetup& camera, const Place& place) {
    check_animated_values(camera_fields, camera.animated_values(), place);
    check_optics(camera, place);
    if (!camera.follow[0] && !camera.follow[1]) check_view(camera, place);
}

void check_link(const Link& link, const Timeline& timeline, const Place& place) {
    const ChaseSettings& chase = link.chase;
    check_value({}, link.offset, place, "offset");
    place.check("start", chase.start);
    place.check("half_life", chase.half_life, NumberRange::not_negative());
    place.check("snap", chase.snap, NumberRange::not_negative());
    if (chase.spring) {
        // Beyond these, steps of 1 ms are unstable.
        place.check("spring/tension", chase.spring->tension, {0, 1e6, true});
        place.check("spring/friction", chase.spring->friction, {0, 1000});
    }
    const double seconds = timeline.shutter(timeline.last_frame()).span().end - chase.start;
    if (chase.lags() && seconds > StepClock::longest_seconds) {
        place.fail("",
                   fmt::format(
                       "would run for {:.6g} s, beyond the limit of 3600 s; give it a later start, or shorten the shot",
                       seconds));
    }
}

}  // namespace smear
