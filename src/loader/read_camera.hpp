#pragma once

#include "loader/reading.hpp"
#include "scene/builder.hpp"

namespace smear {

void read_camera(const JsonCursor& json, const Reading& reading, SceneBuilder& builder);

}  // namespace smear
