#include "film/object_names.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "scene/node_names.hpp"

namespace smear {

ObjectNames::ObjectNames(const Scene& scene) {
    // Only the names that come from a model need an index.
    std::optional<NodeNames> names;
    const auto name_of = [&](NodeId node) {
        if (!scene.rig->setup(node).from_model) return scene.rig->setup(node).name;
        if (!names) names.emplace(scene.rig->nodes());
        return names->telling_name(node);
    };
    for (const Object& object : scene.objects) {
        NodeId node = object.node;
        while (node != no_node && scene.rig->setup(node).name.empty()) node = scene.rig->setup(node).parent;
        const std::string name = node != no_node ? name_of(node) : fmt::format("object_{}", object.node);
        by_object_.push_back(by_name_.try_emplace(name, by_name_.size() + 1).first->second);
    }
}

std::string ObjectNames::json() const {
    std::string members;
    for (const auto& [name, number] : by_name_)
        members += fmt::format("{}{}: {}", members.empty() ? "" : ", ", json_quote(name), number);
    return "{" + members + "}";
}

}  // namespace smear
