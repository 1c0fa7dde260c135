#pragma once

#include "integrator/path_tracer.hpp"

namespace smear {

/// How many pixels right and up the point that a sample saw has moved one frame later, in an image of that height.
/// Zero if it is then behind the camera.
std::array<double, 2> motion_vector(const Scene& scene, int image_height, const FirstHit& hit);

}  // namespace smear
