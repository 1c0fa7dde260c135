#pragma once

#include "loader/read_context.hpp"
#include "scene/builder.hpp"

namespace smear {

void read_camera(const JsonCursor& json, const ReadContext& reading, SceneBuilder& builder);

}  // namespace smear
