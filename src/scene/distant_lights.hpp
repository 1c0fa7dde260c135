#pragma once

#include <span>

#include "scene/scene.hpp"

namespace smear {

/// Turns the point lights at these indices into directional lights. Each moves so far along its node's +Z that its rays
/// are nearly parallel, and its intensity is scaled so that its colour is the irradiance at the objects. Its node is a
/// leaf of `rig`, which is the scene's. Returns false if any light's irradiance is off by more than 1%.
bool move_lights_far_away(std::span<const std::size_t> lights, Scene& scene, Rig& rig);

}  // namespace smear
