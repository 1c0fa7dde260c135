#pragma once

#include <optional>

#include "scene/scene.hpp"

namespace smear {

/// A still camera, in front of the objects and a little above and to the right, that has all of them in its picture
/// over all the scene's frames. There is none if there is nothing to see.
std::optional<CameraSetup> framing_camera(const Scene& scene);

}  // namespace smear
