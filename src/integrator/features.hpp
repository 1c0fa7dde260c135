#pragma once

#include "integrator/wavefront.hpp"

namespace smear {

// What the eight paths from `first` on show the denoiser. These are called only if the wave `records_features`.

/// At surfaces. Those that are `caught` show what lies behind them.
void features_at_surfaces(Wavefront& wave, const SurfaceInteraction8& surface, std::size_t first, Mask8 active,
                          Mask8 caught);
/// At the sky, or what the camera sees in its place.
void features_at_sky(Wavefront& wave, const Rgb8& sky, std::size_t first, Mask8 missed);
/// At a point of a medium that one sample's path has collided with.
void features_in_medium(Wavefront& wave, std::uint32_t slot, const Rgb& albedo);
/// At the glowing surface that one sample's path has just met, of whose `radiance` the sample gains `light`.
void features_at_lamp(Wavefront& wave, std::uint32_t slot, const Rgb& radiance, const Rgb& light);
/// Likewise at a surface whose albedo already tells of that light, as an unlit one's does.
void features_at_glow(Wavefront& wave, std::uint32_t slot, const Rgb& light);

}  // namespace smear
