#pragma once

#include "integrator/wavefront.hpp"

namespace smear {

// These record the denoiser's features for the eight paths from `first` on, or for the one in `slot`. They are called
// only if the wavefront `records_features`.

/// At surface hits. The `caught` lanes, on shadow catchers, record the backdrop as their albedo.
void features_at_surfaces(Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first, Mask8 active,
                          Mask8 caught);
/// At misses. `sky` is the radiance of the environment, or of the background that replaces it.
void features_at_environment(Wavefront& wavefront, const Rgb8& sky, std::size_t first, Mask8 missed);
/// At a collision in a medium with that single-scattering albedo.
void features_in_medium(Wavefront& wavefront, std::uint32_t slot, const Rgb& albedo);
/// At an emitter with that `radiance`, which contributes `light` to the sample.
void features_at_emitter(Wavefront& wavefront, std::uint32_t slot, const Rgb& radiance, const Rgb& light);
/// Records only the contribution `light`, for a surface whose albedo already shows it, such as an unlit one.
void features_at_glow(Wavefront& wavefront, std::uint32_t slot, const Rgb& light);

}  // namespace smear
