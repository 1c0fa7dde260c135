#pragma once

#include "scene/prefab.hpp"

namespace smear {

/// Copy i of a node stands i steps on, and is i times `delay` later.
struct Repeat {
    std::uint32_t count = 1;
    std::shared_ptr<const CopyStep> step;
    double delay = 0;
};

struct PrefabUse {
    Prefab* prefab = nullptr;
    /// To camera rays.
    bool visible = true;
};

/// A node and all below it as they are written once, before any delay or repeat.
struct Pattern {
    /// Its parent is set when it is added, as is the node of what it holds.
    NodeSetup node;
    std::variant<std::monostate, Object, Light, PrefabUse> holds;
    /// What fills the shapes that it holds.
    std::optional<Volume> volume;
    double delay = 0;
    std::optional<Repeat> repeat;
    std::vector<Pattern> children;
    Place place = "node";
    Place transform_place = "node";
};

/// Adds every copy. Copies share their meshes and motions. A name gains an index for each repeat that it is in,
/// outermost first.
void add_pattern(const Pattern& pattern, SceneBuilder& builder);

}  // namespace smear
