#pragma once

#include <span>

#include "scene/rig.hpp"

namespace smear {

/// All nodes, each after its parent and its targets.
/// Throws `InputError` for a cycle, or for links chained so deep that a pose could not be worked out.
std::vector<NodeId> dependency_order(std::span<const NodeSetup> nodes);

}  // namespace smear
