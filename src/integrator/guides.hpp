#pragma once

#include "integrator/wave.hpp"

namespace smear {

// What the eight paths from `first` on show the denoiser. These are called only if the wave `follows_guides`.

/// At surfaces. Those that are `caught` show what lies behind them.
void guide_at_surfaces(Wave& wave, const Surface8& surface, std::size_t first, Mask8 active, Mask8 caught);
/// At the sky, or what the camera sees in its place.
void guide_at_sky(Wave& wave, const Rgb8& sky, std::size_t first, Mask8 missed);
/// At a point of a medium that one sample's path has collided with.
void guide_in_medium(Wave& wave, std::uint32_t slot, const Rgb& albedo);
/// Adds the glow of the surface that one sample's path has just met.
void guide_at_lamp(Wave& wave, std::uint32_t slot, const Rgb& radiance);

}  // namespace smear
