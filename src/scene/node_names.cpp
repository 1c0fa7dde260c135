#include "scene/node_names.hpp"

#include <fmt/core.h>

#include "base/words.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

std::string_view stem_of(std::string_view name) { return name.substr(0, name.find('[')); }

/// The part of `path` before a final "/name", where the name may lack its indices. It is empty if `path` is just the
/// name, and `nullopt` if it does not end in the name.
std::optional<std::string_view> path_above(std::string_view path, std::string_view name) {
    for (const std::string_view own : {name, stem_of(name)}) {
        if (own.empty() || !path.ends_with(own)) continue;
        const std::string_view rest = path.substr(0, path.size() - own.size());
        if (rest.empty()) return rest;
        if (rest.size() > 1 && rest.ends_with('/')) return rest.substr(0, rest.size() - 1);
    }
    return std::nullopt;
}

/// Whether `path` is the node's name, preceded by the names of any of its ancestors from the root down.
bool answers_to_path(std::span<const NodeSetup> nodes, NodeId node, std::string_view path) {
    std::optional<std::string_view> rest = path_above(path, nodes[node].name);
    for (node = nodes[node].parent; rest && !rest->empty() && node != no_node; node = nodes[node].parent)
        rest = path_above(*rest, nodes[node].name).value_or(*rest);
    return rest && rest->empty();
}

/// A node that the scene itself names takes precedence over the nodes of a model.
NodeId only_match(std::span<const NodeSetup> nodes, std::vector<NodeId> matches, std::string_view name) {
    const auto from_model = [&](NodeId node) { return nodes[node].from_model; };
    if (!std::ranges::all_of(matches, from_model)) std::erase_if(matches, from_model);
    if (matches.size() == 1) return matches.front();
    if (matches.size() > 1) {
        throw InputError(fmt::format(
            R"("{}" is ambiguous: {} nodes have that name; {})", name, matches.size(),
            from_model(matches.front()) ? fmt::format(R"(put the name of a node above it first, as in "name/{}")", name)
                                        : "rename all but one"));
    }
    std::vector<std::string_view> names;
    for (const NodeSetup& node : nodes) {
        if (!node.name.empty()) names.emplace_back(node.name);
    }
    throw InputError(
        fmt::format(R"(no node is named "{}"; {})", name, names.empty() ? "give one that name" : suggest(name, names)));
}

}  // namespace

std::string name_in_copy(std::string_view name, std::string_view indices) {
    return std::string(name).insert(stem_of(name).size(), indices);
}

NodeNames::NodeNames(std::span<const NodeSetup> nodes) : nodes_(nodes) {
    for (NodeId node = 0; node < nodes.size(); ++node) {
        const std::string_view name = nodes[node].name;
        if (!name.empty()) by_name_[name].push_back(node);
        if (stem_of(name) != name) by_stem_[stem_of(name)].push_back(node);
    }
}

std::vector<NodeId> NodeNames::matches(std::string_view name) const {
    if (const auto found = by_name_.find(name); found != by_name_.end()) return found->second;
    std::vector<NodeId> nodes;
    for (std::size_t slash = name.find('/'); slash != std::string_view::npos; slash = name.find('/', slash + 1)) {
        for (const Index* index : {&by_name_, &by_stem_}) {
            const auto found = index->find(name.substr(slash + 1));
            if (found == index->end()) continue;
            std::ranges::copy_if(found->second, std::back_inserter(nodes),
                                 [&](NodeId node) { return answers_to_path(nodes_, node, name); });
        }
    }
    return nodes;
}

NodeId NodeNames::find(std::string_view name, std::string_view indices) const {
    for (; !indices.empty(); indices = indices.substr(0, indices.rfind('['))) {
        const std::string own = name_in_copy(name, indices);
        if (std::vector<NodeId> found = matches(own); !found.empty()) return only_match(nodes_, std::move(found), own);
    }
    return only_match(nodes_, matches(name), name);
}

std::vector<NodeId> NodeNames::find_all(std::string_view name) const {
    std::vector<NodeId> found = matches(name);
    if (const auto copies = by_stem_.find(name); copies != by_stem_.end())
        found.insert(found.end(), copies->second.begin(), copies->second.end());
    return found.empty() ? std::vector{find(name, "")} : found;
}

std::string NodeNames::telling_name(NodeId node) const {
    const NodeSetup& own = nodes_[node];
    if (!own.from_model || own.name.empty() || by_name_.at(own.name).size() == 1) return own.name;
    while (node != no_node && (nodes_[node].from_model || nodes_[node].name.empty())) node = nodes_[node].parent;
    return node == no_node ? own.name : nodes_[node].name + "/" + own.name;
}

NodeId find_node(const Rig& rig, std::string_view name) {
    const std::span<const NodeSetup> nodes = rig.nodes();
    std::vector<NodeId> matches;
    for (NodeId node = 0; !name.empty() && node < nodes.size(); ++node) {
        if (nodes[node].name == name) matches.push_back(node);
    }
    const bool is_path = matches.empty() && name.find('/') != std::string_view::npos;
    for (NodeId node = 0; is_path && node < nodes.size(); ++node) {
        if (answers_to_path(nodes, node, name)) matches.push_back(node);
    }
    return only_match(nodes, std::move(matches), name);
}

}  // namespace smear
