#pragma once

#include "integrator/wavefront.hpp"

namespace smear {

/// Records the AOVs of the eight camera rays from `first` on, at their hits.
void note_first_hits(Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first, Mask8 active);

/// Returns the depth along the camera's axis of the point at `distance` on a camera ray.
float depth_along(const Wavefront& wavefront, std::size_t ray, float distance);

}  // namespace smear
