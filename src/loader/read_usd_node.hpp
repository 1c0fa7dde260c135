// A stage comes as a scene of our own. What a scene file cannot say, such as a matrix or a skin, is under each node's
// key `model`, which only python/smear_usd writes.
#pragma once

#include "loader/read_context.hpp"
#include "scene/pattern.hpp"

namespace smear {

/// The stage that a node of type `usd` places.
const Assets::Converted& convert_stage(const JsonCursor& node, Assets& assets);

/// The JSON of the material that one of type `materialx` stands for.
JsonCursor convert_materialx(const JsonCursor& material, Assets& assets);

StageShot read_stage_shot(const JsonCursor& shot);

/// Adds what a stage's node has under `model` to the pattern that was read from its other keys, but for `prototype`.
void read_model_keys(const JsonCursor& model, const ReadContext& reading, Pattern& pattern);

}  // namespace smear
