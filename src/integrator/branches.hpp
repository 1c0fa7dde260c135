#pragma once

#include "integrator/dielectric_stack.hpp"
#include "integrator/paths.hpp"

namespace smear {

/// The paths that have split off at one depth. They are traced once their parents have ended, and never split again,
/// so a sample has one path at a time and adds up its light in a fixed order.
struct BranchBatch {
    PathBatch paths;
    /// By slot: `ClampScales::found`, the transparent surfaces that it has passed, and the solids that it starts in.
    FloatColumn clamp_scale;
    UintColumn layers;
    std::array<DielectricStack, batch_capacity> solids;
};

/// By the depth of the vertices that they leave.
using Branches = std::array<BranchBatch, 5>;

}  // namespace smear
