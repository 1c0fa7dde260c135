#include "film/object_names.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "scene/node_names.hpp"

namespace smear {

ObjectNames::ObjectNames(const Scene& scene, Named named) {
    const auto add = [this](const std::string& name) {
        by_object_.push_back(by_name_.try_emplace(name, by_name_.size() + 1).first->second);
    };
    if (named == Named::materials) {
        for (const Material& material : scene.materials) add(material.name.empty() ? "default" : material.name);
        return;
    }
    // Only the names that come from a model need an index.
    std::optional<NodeNames> names;
    const auto name_of = [&](NodeId node) {
        if (!scene.rig->setup(node).from_model) return scene.rig->setup(node).name;
        if (!names) names.emplace(scene.rig->nodes());
        return names->telling_name(node);
    };
    for (const Object& object : scene.objects) {
        NodeId found = no_node;
        for (NodeId node = object.node; node != no_node && (found == no_node || named == Named::assets);
             node = scene.rig->setup(node).parent) {
            if (!scene.rig->setup(node).name.empty()) found = node;
        }
        if (named == Named::assets && object.rules && !object.rules->asset.empty()) {
            add(object.rules->asset);
        } else {
            add(found != no_node ? name_of(found) : fmt::format("object_{}", object.node));
        }
    }
}

std::string ObjectNames::json() const {
    std::string members;
    for (const auto& [name, number] : by_name_)
        members += fmt::format("{}{}: {}", members.empty() ? "" : ", ", json_quote(name), number);
    return "{" + members + "}";
}

}  // namespace smear
