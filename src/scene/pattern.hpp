#pragma once

#include "scene/instancer.hpp"
#include "scene/prefab.hpp"

namespace smear {

/// An array of copies: copy i of a node is transformed by i times `step`, and delayed by i times `delay`.
struct Repeat {
    std::uint32_t count = 1;
    std::shared_ptr<const CopyStep> step;
    double delay = 0;
};

/// A subtree of the scene graph as it is written, before delays and repeats are expanded.
struct Pattern {
    /// `add_pattern` sets this node's parent, and the node of the item in `holds`.
    NodeSetup node;
    std::variant<std::monostate, Object, Light, PrefabUse> holds;
    /// The medium that fills the shapes in `holds`.
    std::optional<Volume> volume;
    double delay = 0;
    std::optional<Repeat> repeat;
    std::vector<Pattern> children;
    /// If set, it places copies of `prototypes` below the node.
    std::optional<Instancer> instancer;
    std::vector<Pattern> prototypes;
    /// Nodes between the parent and this one, outermost first.
    std::vector<NodeSetup> leading;
    /// A further child, which other patterns have too.
    std::shared_ptr<const Pattern> shared;
    /// On this node, whatever its own `node` says.
    std::optional<NodeCamera> camera;
    /// The number by which the joints of an object in `holds` name this node. They mean its latest copy.
    std::uint32_t joint = no_index;
    /// Skinned objects below it are added once all its other descendants are, among which are their joints.
    bool binds_skins = false;
    Place place = "node";
    Place transform_place = "node";
};

/// Adds every copy. Copies share their meshes and motions. A name gains an index for each repeat that it is in,
/// outermost first.
void add_pattern(const Pattern& pattern, SceneBuilder& builder);

}  // namespace smear
