#pragma once

#include "loader/read_context.hpp"

namespace smear {

Material read_material(const JsonCursor& json, const ReadContext& reading);
Environment read_environment(const JsonCursor& json, const ReadContext& reading);
Skybox read_skybox(const JsonCursor& json, const ReadContext& reading);

}  // namespace smear
