#pragma once

#include "loader/read_context.hpp"

namespace smear {

Material read_material(const JsonCursor& json, const ReadContext& reading);
Light read_light(const JsonCursor& json, LightKind kind, const ReadContext& reading);
Environment read_environment(const JsonCursor& json, const ReadContext& reading);
Skybox read_skybox(const JsonCursor& json, const ReadContext& reading);

}  // namespace smear
