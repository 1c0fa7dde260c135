#pragma once

#include "loader/reading.hpp"

namespace smear {

/// The names in a scene that stand for nodes, which may come later in it.
class NodeReferences {
public:
    /// `target` is set by `resolve`, and must stay where it is until then.
    void add(const JsonCursor& name, NodeId& target) { wanted_.emplace_back(name, &target); }
    void resolve(std::span<const NodeSetup> nodes) const;

private:
    std::vector<std::pair<JsonCursor, NodeId*>> wanted_;
};

/// The one node of that name. Throws an `InputError` that says why there is none.
NodeId find_node(const Rig& rig, std::string_view name);

std::unique_ptr<Link> read_follow(const JsonCursor& json, bool has_own_start, const Reading& reading,
                                  NodeReferences& references);
std::unique_ptr<Link> read_aim(const JsonCursor& json, bool has_own_start, const Reading& reading,
                               NodeReferences& references);

}  // namespace smear
