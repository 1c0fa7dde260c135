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
/// A shutter that is open only at the frame's time, for all rows. A still's time is that at which its shutter opens.
Shutter closed_shutter(const Scene& scene, int frame);
/// The one of those two that labels are taken under.
Shutter label_shutter(const Scene& scene, Labels labels, int frame);

}  // namespace smear
