#pragma once

#include <span>
#include <unordered_map>

#include "scene/rig.hpp"

namespace smear {

/// Inserts `indices` before any that the name has: "tile[0]" in the copy "[2]" is "tile[2][0]".
std::string name_in_copy(std::string_view name, std::string_view indices);

/// For finding many nodes by name. The nodes must outlive it.
class NodeNames {
public:
    explicit NodeNames(std::span<const NodeSetup> nodes);

    /// As `find_node`, but it looks in the copy of those indices first, and then in each copy around that.
    [[nodiscard]] NodeId find(std::string_view name, std::string_view indices) const;

    /// Every node of that name, and every copy of one. It throws as `find` does if there is none.
    [[nodiscard]] std::vector<NodeId> find_all(std::string_view name) const;
    /// A name that identifies the node: its own, or a path such as "fox/Head" for a model's node whose name is not
    /// unique.
    [[nodiscard]] std::string telling_name(NodeId node) const;

private:
    using Index = std::unordered_map<std::string_view, std::vector<NodeId>>;

    [[nodiscard]] std::vector<NodeId> matches(std::string_view name) const;

    std::span<const NodeSetup> nodes_;
    Index by_name_;
    /// Copies, by their names less the indices.
    Index by_stem_;
};

}  // namespace smear
