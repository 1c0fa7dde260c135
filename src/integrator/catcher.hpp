// A path on a shadow catcher is traced as on a diffuse surface. The same samples are also summed without occlusion, so
// the occluded and unoccluded estimates agree exactly where there is no shadow. All these functions need
// `wavefront.first_hits`.

#pragma once

#include "integrator/wavefront.hpp"

namespace smear {

/// Starts a `FirstHit::Catch` for each of eight camera rays that hit a shadow catcher, and returns those lanes.
Mask8 start_catching(Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first, Mask8 active);

/// Adds the first vertex's light samples to the unoccluded estimate, before their shadow rays are traced.
void add_unoccluded_light(Wavefront& wavefront, const LightBatch& light);
/// Removes from the unoccluded estimate the light samples that a catcher blocks: self-shadowing is not caught.
void discount_catchers_shadows(Wavefront& wavefront, const LightBatch& light, const HitBatch& blockers);
/// The same for the BSDF samples of eight paths. Returns the lanes that went from catcher to catcher, which terminate.
Mask8 end_between_catchers(Wavefront& wavefront, Uint8 flags, std::size_t first, Mask8 active);

/// Stores the radiance of each sample on a catcher as its occluded estimate, and replaces its colour with the backdrop.
void finish_catching(Wavefront& wavefront);

}  // namespace smear
