#pragma once

#include <string>

namespace smear {

// Scenes at 320x180 and 64 samples with a box filter, as JSON for the workshop.

/// A closed room with a metal mesh, a glass ball and a falling one.
std::string room_scene();
/// 81 still instances of 67,000 triangles.
std::string crowd_scene();
/// Instances that hop on eased keys, in groups that turn. `shutter` is in seconds; a `sequence` lasts that many frames.
std::string herd_scene(int count = 1000, double shutter = 0.05, int sequence = 0);
/// Instances on arms that make up to one and a half turns a shutter.
std::string rotor_scene();
/// 3,000 tumbling instances that fill the view, each crossing several of its own lengths in the shutter.
std::string swarm_scene();
/// Small emitters that drift and turn above still instances.
std::string lamps_scene(int count = 400);

/// A scene around these nodes: a floor, a lamp, a sky, and the materials m0 to m3 and "glow".
std::string outdoor_scene(const std::string& camera, const std::string& nodes, const std::string& more = "");

}  // namespace smear
