#pragma once

#include <vector>

#include "scene/scene.hpp"

namespace smear {

/// A jump within this share of a frame from a frame's time is at that time, since people and files round their times.
inline constexpr double cut_slack_frames = 1e-3;

/// The times after the span's start, and up to its end, at which the camera or a node jumps. They are in order.
std::vector<double> camera_jumps(const Rig& rig, TimeSpan span);
std::vector<double> node_jumps(const Rig& rig, NodeId node, TimeSpan span);

/// The frame's shutter, cut short where it would reach across a jump of the camera at any frame's time.
Shutter shutter_within_shot(const Scene& scene, int frame);

}  // namespace smear
