#pragma once

#include "integrator/path_tracer.hpp"
#include "integrator/paths.hpp"

namespace smear {

/// Starts a path for each sample of `pixels`, and notes each one's time in `first_hits` unless it is empty.
void start_paths(const Frame& frame, const RenderSettings& settings, int frame_number,
                 std::span<const PixelSamples> pixels, PathBatch& paths, std::span<FirstHit> first_hits);

/// The same for each of `pinhole_rays`.
void start_pinhole_rays(const Frame& frame, const RenderSettings& settings, std::span<const PinholeRay> pinhole_rays,
                        PathBatch& paths, std::span<FirstHit> first_hits);

/// The number of the sample that stands for a pixel where a mean would be of no surface at all: of the first 16, the
/// nearest to its centre.
std::uint32_t central_sample(const RenderSettings& settings, int frame_number, int x, int y);

}  // namespace smear
