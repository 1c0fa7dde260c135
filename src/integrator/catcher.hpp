// A shadow catcher's path is traced as a matte surface's is. Beside it, the same samples are counted as if nothing
// were in their way, so that where there is no shadow the two agree exactly. All of these need `wave.first_hits`.

#pragma once

#include "integrator/wavefront.hpp"

namespace smear {

/// Notes the camera rays among eight that are on catchers, and returns them.
Mask8 start_catching(Wavefront& wave, const SurfaceInteraction8& surface, std::size_t first, Mask8 active);

/// Counts the light of camera hits' shadow rays, before they are cast.
void count_open_light(Wavefront& wave, const LightBatch& light);
/// Takes back the light that a catcher blocks, since it would do so without other objects too.
void discount_catchers_shadows(Wavefront& wave, const LightBatch& light, const HitBatch& blockers);
/// The same for the first bounces of eight paths. Returns those that went from one catcher to another, which end there.
Mask8 end_between_catchers(Wavefront& wave, Uint8 flags, std::size_t first, Mask8 active);

/// Moves the light that caught samples found into their first hits, and gives them the colour that lies behind.
void finish_catching(Wavefront& wave);

}  // namespace smear
