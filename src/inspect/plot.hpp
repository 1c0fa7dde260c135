#pragma once

#include "loader/written_track.hpp"
#include "scene/scene.hpp"

namespace smear {

/// An SVG of a node's channels over time, with keys and shutters marked, and of its path seen from above.
/// `node` is `no_node` for the camera.
std::string plot_motion(const Scene& scene, NodeId node);

/// The same for one track, with no path.
std::string plot_track(const WrittenTrack& track, const Timeline& timeline);

}  // namespace smear
