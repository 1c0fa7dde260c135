#pragma once

#include <span>
#include <unordered_map>

#include "scene/rig.hpp"

namespace smear {

/// For finding many nodes by name. The nodes must outlive it.
class NodeNames {
public:
    explicit NodeNames(std::span<const NodeSetup> nodes);

    /// As `find_node`.
    [[nodiscard]] NodeId find(std::string_view name) const;

private:
    std::unordered_multimap<std::string_view, NodeId> by_name_;
    std::vector<std::string_view> names_;
};

}  // namespace smear
