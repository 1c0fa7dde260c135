#pragma once

#include <span>

#include "scene/rig.hpp"

namespace smear {

/// A topological order: each node comes after its parent and its constraints' targets. Throws `InputError` for a cycle,
/// or for constraints chained too deeply to evaluate.
std::vector<NodeId> dependency_order(std::span<const NodeSetup> nodes);

}  // namespace smear
