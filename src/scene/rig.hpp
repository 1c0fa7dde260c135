#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "math/pose.hpp"
#include "math/time_span.hpp"

namespace smear {

using NodeId = std::uint32_t;

/// The six camera fields at one time, in world space.
struct CameraState {
    Vec3d look_from;
    Vec3d look_at{0, 0, -1};
    Vec3d vup{0, 1, 0};
    double vfov = 90;
    double aperture_radius = 0;
    double focus_distance = 1;
};

/// Upper bounds on how the points of a node move, in world space, over a span of time.
struct Sweep {
    /// No point gets farther than this from where it is at the span's start. Finite for any span.
    double reach = 0;
    /// No point accelerates faster. Infinite if the span holds a jump or a kink, or the curve has no such bound.
    double acceleration = 0;
    /// The summed phase rates, in radians a second, of all that turns or rings: samples much closer than
    /// 1 / frequency cannot miss a turn or a swing. 0 for plain translation and scale.
    double frequency = 0;
};

/// The graph of transforms and the camera, as pure functions of time. Immutable, so safe to share among threads.
class Rig {
public:
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] const std::string& name(NodeId node) const;

    /// Whether the node, or any above it, ever varies in time.
    [[nodiscard]] bool is_animated(NodeId node) const;
    [[nodiscard]] Pose world_pose(NodeId node, double time) const;

    /// Cuts `span` at every jump and kink of the node's world pose, in order. Each piece is closed and stops a few
    /// rounding errors short of a cut, so that `world_pose` at its ends is on its own side. There is at least one
    /// piece; if there would be more than `limit`, there is just `span`.
    [[nodiscard]] std::vector<TimeSpan> smooth_spans(NodeId node, TimeSpan span, std::size_t limit) const;
    /// Bounds for every point within `radius` of the node's origin, in the node's own space.
    [[nodiscard]] Sweep sweep(NodeId node, TimeSpan span, double radius) const;

    [[nodiscard]] bool camera_is_animated() const;
    [[nodiscard]] CameraState camera(double time) const;
    [[nodiscard]] std::vector<TimeSpan> camera_smooth_spans(TimeSpan span, std::size_t limit) const;
    /// As `Sweep::frequency`.
    [[nodiscard]] double camera_frequency(TimeSpan span) const;
};

}  // namespace smear
