#include "scene/node_order.hpp"

#include <fmt/core.h>

#include "smear/error.hpp"

namespace smear {
namespace {

/// World transforms are evaluated recursively, so the call stack limits the depth of dependencies.
constexpr std::size_t deepest_dependency = 1000;

struct Visit {
    NodeId node = no_node;
    /// Of its parent, its `follow` and its `aim`, how many have been entered.
    int entered = 0;
};

const Link* link_number(const NodeSetup& node, int dependency) {
    return dependency == 1 ? node.follow.get() : dependency == 2 ? node.aim.get() : nullptr;
}

/// The last constraint that the depth-first search followed along `path`.
const Link& last_link(std::span<const NodeSetup> nodes, std::span<const Visit> path) {
    while (link_number(nodes[path.back().node], path.back().entered - 1) == nullptr) path = path.first(path.size() - 1);
    return *link_number(nodes[path.back().node], path.back().entered - 1);
}

std::size_t depth_of(const NodeSetup& node, std::span<const std::size_t> depths) {
    std::size_t depth = node.parent == no_node ? 0 : depths[node.parent];
    for (const Link* link : {node.follow.get(), node.aim.get()}) {
        if (link == nullptr) continue;
        depth = max(depth, depths[link->target]);
        if (depth > deepest_dependency) {
            throw InputError(fmt::format("{}/target: targets are chained beyond the limit of {} deep",
                                         link->chase.place, deepest_dependency));
        }
    }
    return depth + 1;
}

}  // namespace

std::vector<NodeId> dependency_order(std::span<const NodeSetup> nodes) {
    std::vector<NodeId> order;
    // 0 until the node is placed in the order.
    std::vector<std::size_t> depths(nodes.size());
    std::vector<bool> seen(nodes.size());
    std::vector<Visit> path;
    const auto enter = [&](NodeId node) {
        if (node == no_node || depths[node] > 0) return;
        if (seen[node]) {
            const Link& link = last_link(nodes, path);
            throw InputError(fmt::format(R"({}/target: "{}" depends on this node in turn; break the dependency cycle)",
                                         link.chase.place, nodes[link.target].name));
        }
        seen[node] = true;
        path.push_back({node});
    };
    for (NodeId root = 0; root < nodes.size(); ++root) {
        for (enter(root); !path.empty();) {
            const NodeId node = path.back().node;
            const int dependency = path.back().entered++;
            if (dependency == 0) enter(nodes[node].parent);
            if (const Link* link = link_number(nodes[node], dependency)) enter(link->target);
            if (dependency < 3) continue;
            depths[node] = depth_of(nodes[node], depths);
            order.push_back(node);
            path.pop_back();
        }
    }
    return order;
}

}  // namespace smear
