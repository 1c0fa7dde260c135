#pragma once

#include "integrator/path_tracer.hpp"
#include "integrator/paths.hpp"

namespace smear {

/// Starts a path for each sample of `pixels`, and notes each one's offset and time in `first_hits` unless it is empty.
void start_paths(const Frame& frame, const RenderSettings& settings, int frame_number,
                 std::span<const PixelSamples> pixels, PathBatch& paths, std::span<FirstHit> first_hits);

}  // namespace smear
