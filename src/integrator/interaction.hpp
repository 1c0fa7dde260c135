#pragma once

// The steps from hits to shaded surfaces, which paths and photons share.

#include "integrator/wavefront.hpp"

namespace smear {

/// Fetches the first `count` hits, and runs the graphs of those whose flags have one of `wanted`. It may reorder the
/// paths.
void fetch_surfaces(Wavefront& wavefront, SurfaceBatch& surfaces, std::size_t count, std::uint32_t wanted);

/// The eight hits from `first` on, with their materials evaluated.
SurfaceInteraction8 interact(Wavefront& wavefront, const SurfaceBatch& surfaces, std::size_t first, Mask8 active,
                             bool is_indirect);

/// The weight of the part that each mixed material has chosen to scatter by, or 1.
Rgb8 part_weight(const Wavefront& wavefront, const SurfaceInteraction8& surface, Mask8 active);

/// What light samples of that source leave out of their radiance, or 1.
Rgb8 deferred_radiance(const EnvironmentLight& sky, LightSource source, const Vec3x8& direction, Float8 time,
                       Mask8 active);

}  // namespace smear
