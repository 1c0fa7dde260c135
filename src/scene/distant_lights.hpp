#pragma once

#include <span>

#include "scene/scene.hpp"

namespace smear {

/// Makes directional lights of these, which are indices of point lights: each moves so far along its node's +Z
/// that its rays are parallel, and its colour becomes the irradiance at the objects. Its node is a leaf of `rig`, which
/// is the scene's. Returns false if any is off by more than a hundredth.
bool move_lights_far_away(std::span<const std::size_t> lights, Scene& scene, Rig& rig);

}  // namespace smear
