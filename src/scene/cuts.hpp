#pragma once

#include <vector>

#include "scene/scene.hpp"

namespace smear {

/// A jump within this fraction of a frame of a frame's time counts as being at that time, since files round their
/// times.
inline constexpr double cut_slack_frames = 1e-3;

/// The times after the span's start, and up to its end, at which the camera or a node jumps. They are in order.
std::vector<double> camera_jumps(const Rig& rig, TimeSpan span);
std::vector<double> node_jumps(const Rig& rig, NodeId node, TimeSpan span);

/// The frame's shutter, shortened so that it does not span a camera cut. A cut is a jump of the camera at a frame's
/// time.
Shutter shutter_within_shot(const Scene& scene, int frame);
/// A shutter of zero duration at the frame's time, for all rows. A still's time is that at which its shutter opens.
Shutter closed_shutter(const Scene& scene, int frame);
/// The shutter for data AOVs such as depth and id: `closed_shutter` if they are sharp, else `shutter_within_shot`.
Shutter label_shutter(const Scene& scene, Labels labels, int frame);

}  // namespace smear
