#include "inspect/motion_samples.hpp"

#include "animation/motion.hpp"
#include "math/affine_parts.hpp"

namespace smear {
namespace {

constexpr int plotted_steps = 800;
/// Angles are followed in steps of about this many radians, so that whole turns are counted.
constexpr double angle_step = 0.5, most_angle_steps = 1000;

/// Of all the angles that give this rotation, those nearest to `previous`.
Vec3d nearest_angles(const Quat& rotation, const Vec3d& previous) {
    const auto [x, y, z] = rotation.axes();
    const double level = std::hypot(z.x, z.z);
    Vec3d angles{std::atan2(-z.y, level), std::atan2(z.x, z.z), std::atan2(x.y, y.y)};
    // Straight up or down, only the sum or difference of the other two is known.
    if (level < 1e-7) angles = {angles.x, std::atan2(-x.z, x.x) - z.y * radians(previous.z), radians(previous.z)};
    angles = angles * degrees(1);
    const auto step_to = [&](const Vec3d& to) {
        const Vec3d step = to - previous;
        return Vec3d{std::remainder(step.x, 360), std::remainder(step.y, 360), std::remainder(step.z, 360)};
    };
    const Vec3d one = step_to(angles), other = step_to({180 - angles.x, angles.y + 180, angles.z + 180});
    return previous + (length(one) <= length(other) ? one : other);
}

std::vector<double> key_times_above(const Rig& rig, NodeId node) {
    std::vector<double> times;
    const auto add = [&](std::span<const AnimatedValue* const> animated_values) {
        for (const AnimatedValue* animated : animated_values) {
            if (animated->motion) std::ranges::copy(animated->motion->key_times(), std::back_inserter(times));
        }
    };
    if (node == no_node) add(rig.camera_setup().animated_values());
    for (node = node == no_node ? rig.camera_setup().parent : node; node != no_node; node = rig.setup(node).parent)
        add(rig.setup(node).animated_values());
    std::ranges::sort(times);
    return times;
}

TimeSpan plotted_span(const Timeline& timeline, std::span<const double> key_times) {
    if (timeline.is_sequence) return {timeline.start, timeline.frame_start(timeline.last_frame() + 1.0)};
    TimeSpan span = timeline.still;
    // Some time after the last key shows how a spring or a bounce settles.
    if (!key_times.empty())
        span = {min(span.start, key_times.front()),
                max(span.end, key_times.back() + (key_times.back() - key_times.front()) / 2)};
    return span.duration() > 0 ? span : TimeSpan{span.start, span.start + 1};
}

std::vector<PlotField> node_fields(const Rig& rig, NodeId node, TimeSpan span) {
    const std::vector<std::string> axes{"x", "y", "z"};
    std::vector<PlotField> fields{{"translate", axes}, {"rotate (degrees)", axes}, {"scale", axes}};
    const auto pose_at = [&](double time) {
        return rig.shears(node) ? without_shear(rig.world_matrix(node, time)) : rig.world_pose(node, time);
    };
    Vec3d angles;
    for (int i = 0; i <= plotted_steps; ++i) {
        const TimeSpan step{span.at(max(i - 1.0, 0.0) / plotted_steps), span.at(double(i) / plotted_steps)};
        const int parts = 1 + static_cast<int>(min(most_angle_steps, rig.sweep(node, step, 0).phase / angle_step));
        for (int k = 1; k <= parts; ++k) angles = nearest_angles(pose_at(step.at(double(k) / parts)).rotation, angles);
        const Pose pose = pose_at(step.end);
        fields[0].values.push_back(pose.translation);
        fields[1].values.push_back(angles);
        fields[2].values.push_back(pose.scale);
    }
    return fields;
}

std::vector<PlotField> camera_plot_fields(const Rig& rig, TimeSpan span) {
    const std::vector<std::string> axes{"x", "y", "z"};
    std::vector<PlotField> fields{{"look_from", axes},      {"look_at", axes},         {"vup", axes},
                                  {"vfov (degrees)", {""}}, {"aperture_radius", {""}}, {"focus_distance", {""}}};
    if (rig.camera_setup().orthographic) fields[3].title = "ortho_height";
    for (int i = 0; i <= plotted_steps; ++i) {
        const CameraState camera = rig.camera(span.at(double(i) / plotted_steps));
        const std::array<Vec3d, 6> values{
            camera.look_from,         camera.look_at,         camera.vup, {camera.ortho_height.value_or(camera.vfov)},
            {camera.aperture_radius}, {camera.focus_distance}};
        for (std::size_t k = 0; k < values.size(); ++k) fields[k].values.push_back(values[k]);
    }
    return fields;
}

std::vector<Vec3d> track_values(const WrittenTrack& track, TimeSpan span) {
    const AnimatedValue& animated = track.animated;
    const bool turns = track.field.turns && animated.motion;
    std::vector<Vec3d> values;
    Vec3d value = animated.at(span.start);
    for (int i = 0; i <= plotted_steps; ++i) {
        const double time = span.at(double(i) / plotted_steps);
        const Vec3d keyed = animated.at(time);
        const Quat rotation = turns ? animated.motion->rotation_at(time) : Quat{};
        // On a shortest arc the keyed angles are not those of the rotation.
        value = !turns || rotation == Quat::from_euler(keyed) ? keyed : nearest_angles(rotation, value);
        for (int axis = 0; axis < 3; ++axis)
            value[axis] = std::clamp(value[axis], track.field.range.low, track.field.range.high);
        values.push_back(value);
    }
    return values;
}

}  // namespace

MotionSamples sample_track(const WrittenTrack& track, const Timeline& timeline) {
    std::vector<double> key_times = track.animated.motion ? track.animated.motion->key_times() : std::vector<double>{};
    for (double& time : key_times) time += track.delay;
    const TimeSpan span = plotted_span(timeline, key_times);
    std::erase_if(key_times, [&](double time) { return time < span.start || time > span.end; });
    std::vector<std::string> labels{"x", "y", "z"};
    if (track.field.form == Field::Form::color) labels = {"r", "g", "b"};
    labels.resize(track.field.count());
    if (labels.size() == 1) labels.front().clear();
    return {span,
            {{track.name(), labels, track_values(track, {span.start - track.delay, span.end - track.delay})}},
            key_times};
}

MotionSamples sample_motion(const Scene& scene, NodeId node) {
    const Rig& rig = *scene.rig;
    std::vector<double> key_times = key_times_above(rig, node);
    const TimeSpan span = plotted_span(scene.timeline, key_times);
    std::erase_if(key_times, [&](double time) { return time < span.start || time > span.end; });
    return {span, node == no_node ? camera_plot_fields(rig, span) : node_fields(rig, node, span), key_times};
}

}  // namespace smear
