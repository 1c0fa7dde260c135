#include "scene/cuts.hpp"

#include "scene/view.hpp"

namespace smear {
namespace {

/// The most breakpoints that are examined in one span. A loop that lasts microseconds would have far more.
constexpr int most_breaks = 4096;

using Numbers = std::array<Vec3d, 4>;

/// Detects a discontinuity: the values change far more across `time` than just beside it, unlike on a steep curve.
template <class At>
bool jumps_at(double time, At at) {
    constexpr double steeper = 1000, rounding = 1e-12;
    const double step = max(1e-9, abs(time) * 1e-14);
    const Numbers early = at(time - 2 * step), before = at(time - step), after = at(time), late = at(time + step);
    for (std::size_t i = 0; i < after.size(); ++i) {
        const double beside = max(length(before[i] - early[i]), length(late[i] - after[i]));
        if (length(after[i] - before[i]) > steeper * beside + rounding * (1 + length(after[i]))) return true;
    }
    return false;
}

template <class NextBreak, class At>
std::vector<double> find_jumps(TimeSpan span, NextBreak next_break, At at) {
    std::vector<double> jumps;
    double time = span.start;
    for (int i = 0; i < most_breaks && (time = next_break(time)) <= span.end; ++i) {
        if (jumps_at(time, at)) jumps.push_back(time);
    }
    return jumps;
}

}  // namespace

std::vector<double> camera_jumps(const Rig& rig, TimeSpan span) {
    return find_jumps(
        span, [&](double time) { return rig.camera_next_break(time); },
        [&](double time) {
            const View view = make_view(rig.camera(time));
            return Numbers{view.origin, view.forward, view.up, {view.half_height}};
        });
}

std::vector<double> node_jumps(const Rig& rig, NodeId node, TimeSpan span) {
    return find_jumps(
        span, [&](double time) { return rig.next_break(node, time); },
        [&](double time) {
            const Affine matrix = rig.world_matrix(node, time);
            return Numbers{matrix.translation, matrix.columns[0], matrix.columns[1], matrix.columns[2]};
        });
}

namespace {

Shutter within_shot(const Scene& scene, int frame, Shutter shutter) {
    const Timeline& timeline = scene.timeline;
    if (!timeline.is_sequence) return shutter;
    const double slack = cut_slack_frames / timeline.fps;
    TimeSpan& exposure = shutter.exposure;
    for (const double jump : camera_jumps(*scene.rig, {exposure.start - slack, shutter.span().end + slack})) {
        const double frames_later = std::round((jump - timeline.frame_start(frame)) * timeline.fps);
        if (abs(jump - timeline.frame_start(frame + frames_later)) > slack) continue;
        if (frames_later <= 0) {
            exposure = {max(exposure.start, jump), max(exposure.end, jump)};
        } else {
            exposure.end = std::clamp(jump - slack, exposure.start, exposure.end);
            shutter.rolling = std::clamp(jump - slack - exposure.end, 0.0, shutter.rolling);
        }
    }
    return shutter;
}

}  // namespace

Shutter shutter_within_shot(const Scene& scene, int frame) {
    return within_shot(scene, frame, scene.timeline.shutter(frame));
}

Shutter closed_shutter(const Scene& scene, int frame) {
    const double time = scene.timeline.is_sequence ? scene.timeline.frame_start(frame) : scene.timeline.still.start;
    return within_shot(scene, frame, {{time, time}});
}

Shutter label_shutter(const Scene& scene, Labels labels, int frame) {
    return labels == Labels::sharp ? closed_shutter(scene, frame) : shutter_within_shot(scene, frame);
}

}  // namespace smear
