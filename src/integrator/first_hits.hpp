#pragma once

#include "integrator/wavefront.hpp"

namespace smear {

/// Fills in what the passes need of the eight camera rays from `first` on, at their hits.
void note_first_hits(Wavefront& wave, const SurfaceInteraction8& surface, std::size_t first, Mask8 active);

/// Along the camera's axis, of the point at that distance on a camera ray.
float depth_along(const Wavefront& wave, std::size_t ray, float distance);

}  // namespace smear
