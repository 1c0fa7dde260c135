#pragma once

#include <string>

#include "render/request.hpp"
#include "scene/scene.hpp"

namespace smear {

/// Writes into the image's metadata how it was rendered. If `is_even`, every pixel has the same samples, and their
/// range is recorded so that the image can be merged.
void record_render(const Scene& scene, const FrameRequest& request, bool is_even, RenderedFrame& result);

/// Returns the warning for a frame that had NaN or negative samples, if it had any.
std::optional<std::string> scrubbing_warning(const FrameStats& stats, int frame);

}  // namespace smear
