#pragma once

#include "integrator/path_tracer.hpp"
#include "integrator/paths.hpp"

namespace smear {

/// What all the random numbers of a frame come from.
std::uint32_t frame_seed(const RenderSettings& settings, int frame_number);

/// Generates a camera ray for each sample of `pixels`, and records its time in `first_hits` unless that is empty.
void start_paths(const Frame& frame, const RenderSettings& settings, int frame_number,
                 std::span<const PixelSamples> pixels, PathBatch& paths, std::span<FirstHit> first_hits);

/// The same for each of `pinhole_rays`.
void start_pinhole_rays(const Frame& frame, const RenderSettings& settings, std::span<const PinholeRay> pinhole_rays,
                        PathBatch& paths, std::span<FirstHit> first_hits);

/// Turns the hits beyond the far plane into misses, for a frame that `clips_camera_rays`.
void clip_camera_rays(const PathBatch& paths, HitBatch& hits);

/// Returns the index of the sample, among a pixel's first 16, that is nearest to the pixel's centre. It supplies the
/// AOVs that cannot be averaged, such as depth and motion.
std::uint32_t central_sample(const RenderSettings& settings, int frame_number, int x, int y);

}  // namespace smear
