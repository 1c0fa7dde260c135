#pragma once

#include "integrator/wave.hpp"

namespace smear {

/// Fills in what the passes need of the eight camera rays from `first` on, at their hits.
void note_first_hits(Wave& wave, const Surface8& surface, std::size_t first, Mask8 active);

/// Along the camera's axis, of the point at that distance on a camera ray.
float depth_along(const Wave& wave, std::size_t ray, float distance);

}  // namespace smear
