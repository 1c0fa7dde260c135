#pragma once

#include <span>
#include <unordered_map>

#include "scene/rig.hpp"

namespace smear {

/// With `indices` before any that it has: "tile[0]" in the copy "[2]" is "tile[2][0]".
std::string name_in_copy(std::string_view name, std::string_view indices);

/// For finding many nodes by name. The nodes must outlive it.
class NodeNames {
public:
    explicit NodeNames(std::span<const NodeSetup> nodes);

    /// As `find_node`, but it looks in the copy of those indices first, and then in each copy around that.
    [[nodiscard]] NodeId find(std::string_view name, std::string_view indices) const;

private:
    std::unordered_multimap<std::string_view, NodeId> by_name_;
    std::vector<std::string_view> names_;
};

}  // namespace smear
