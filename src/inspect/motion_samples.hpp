#pragma once

#include "loader/written_track.hpp"
#include "scene/scene.hpp"

namespace smear {

/// Up to three channels that share an axis.
struct PlotField {
    std::string title;
    std::vector<std::string> labels;
    /// At evenly spaced times.
    std::vector<Vec3d> values;
};

/// A node's or the camera's motion in world space, whose first field is its position, or one track.
struct MotionSamples {
    TimeSpan span;
    std::vector<PlotField> fields;
    /// Of it and of the nodes above it, within the span.
    std::vector<double> key_times;
};

/// Over the scene's frames, or for a still over the keys. `node` is `no_node` for the camera.
MotionSamples sample_motion(const Scene& scene, NodeId node);
/// Likewise, with its delay, and clamped to its range.
MotionSamples sample_track(const WrittenTrack& track, const Timeline& timeline);

}  // namespace smear
