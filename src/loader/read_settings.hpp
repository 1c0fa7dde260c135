#pragma once

#include "json/json_cursor.hpp"
#include "loader/read_context.hpp"
#include "scene/settings.hpp"
#include "scene/timeline.hpp"

namespace smear {

/// Applies a `render` block over `settings`.
void read_settings(const JsonCursor& json, const ReadContext& reading, RenderSettings& settings);

/// From a scene's `animation`, or else its camera's shutter.
Timeline read_timeline(const JsonCursor& scene);

}  // namespace smear
