#include "scene/node_names.hpp"

#include <fmt/core.h>

#include "base/words.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

[[noreturn]] void refuse_node_name(std::string_view name, std::size_t matches, std::vector<std::string_view> names) {
    if (matches > 1)
        throw InputError(
            fmt::format(R"("{}" is ambiguous: {} nodes have that name; rename all but one)", name, matches));
    std::erase(names, "");
    throw InputError(
        fmt::format(R"(no node is named "{}"; {})", name, names.empty() ? "give one that name" : suggest(name, names)));
}

}  // namespace

std::string name_in_copy(std::string_view name, std::string_view indices) {
    return std::string(name).insert(min(name.find('['), name.size()), indices);
}

NodeNames::NodeNames(std::span<const NodeSetup> nodes) {
    for (NodeId node = 0; node < nodes.size(); ++node) {
        if (!nodes[node].name.empty()) by_name_.emplace(names_.emplace_back(nodes[node].name), node);
    }
}

NodeId NodeNames::find(std::string_view name, std::string_view indices) const {
    for (; !indices.empty(); indices = indices.substr(0, indices.rfind('['))) {
        if (const std::string own = name_in_copy(name, indices); by_name_.contains(own)) return find(own, "");
    }
    if (by_name_.count(name) != 1) refuse_node_name(name, by_name_.count(name), names_);
    return by_name_.find(name)->second;
}

NodeId find_node(const Rig& rig, std::string_view name) {
    std::vector<std::string_view> names;
    names.reserve(rig.size());
    for (NodeId node = 0; node < rig.size(); ++node) names.emplace_back(rig.setup(node).name);
    const auto matches = static_cast<std::size_t>(name.empty() ? 0 : std::ranges::count(names, name));
    if (matches != 1) refuse_node_name(name, matches, names);
    return static_cast<NodeId>(std::ranges::find(names, name) - names.begin());
}

}  // namespace smear
