#pragma once

// Graphs that give one colour or number: of a light and of the environment.

#include "lights/environment.hpp"
#include "lights/light.hpp"
#include "media/density_grid.hpp"
#include "nodes/expansion.hpp"

namespace smear {

// These set a plain value if the graph folds to one. They throw an `InputError` if it is too large.

/// The light's graph is the product of `factors`, which multiplies its colour.
void compile_light(std::span<const NodeInput> factors, SkyCache& skies, Light& light);
/// Without `intensity`, the environment keeps its own.
void compile_environment(const NodeInput& color, const std::optional<NodeInput>& intensity, SkyCache& skies,
                         Environment& environment);

/// The value of an input, if it is the same everywhere and at all times. A number is in x.
std::optional<Vec3d> constant_of(const NodeInput& input, bool is_number, SkyCache& skies);

}  // namespace smear
