#pragma once

#include "loader/reading.hpp"

namespace smear {

Material read_material(const JsonCursor& json, const Reading& reading);
Environment read_environment(const JsonCursor& json, const Reading& reading);
Skybox read_skybox(const JsonCursor& json, const Reading& reading);

}  // namespace smear
