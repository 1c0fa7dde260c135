#pragma once

#include "compile/stage.hpp"

namespace smear {

/// Makes emitters of the bodies whose `first_lamp` is set, and gives it its value.
Lamps collect_lamps(const Scene& scene, const StillWorld& world, std::span<Body> bodies);

/// A tree whose boxes and cones hold for all of the shutter.
LightTree build_light_tree(const Stage& stage, const World& world, TimeSpan shutter);

}  // namespace smear
