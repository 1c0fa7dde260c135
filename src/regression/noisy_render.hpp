#pragma once

#include "render/renderer.hpp"

namespace smear {

/// Stratified samples are not independent, so noise is measured across this many renders with different seeds.
inline constexpr int noise_batches = 16;

/// R, G, B and A, and the variance of each, from `max_samples` rounded up to whole batches.
/// Renders with different `stream` numbers share no random numbers, even with the same seed.
Image render_with_noise(Renderer& renderer, RenderSettings settings, int frame, std::uint64_t stream);

}  // namespace smear
