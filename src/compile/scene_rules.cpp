#include "compile/scene_rules.hpp"

#include "scene/node_names.hpp"

namespace smear {

SceneRules::SceneRules(const Scene& scene) : objects_(scene.objects) {
    const Environment& environment = scene.environment;
    std::uint32_t unlit_kinds = environment.unseen_by | (environment.sun ? environment.sun->unseen_by : 0);
    for (const Light& light : scene.lights) unlit_kinds |= light.rules.unseen_by;
    for (const Object& object : scene.objects) {
        if (!object.rules) continue;
        hidden_kinds_ |= object.rules->unseen_by & ~RayKind::camera;
        has_holdouts_ |= object.rules->is_holdout;
    }
    tells_lobes_apart_ = ((hidden_kinds_ | unlit_kinds) & RayRules::scattered) != 0;
    if (const std::vector<const LightLink*> links = scene.light_links(); !links.empty())
        classify_nodes(*scene.rig, links);
}

void SceneRules::classify_nodes(const Rig& rig, std::span<const LightLink* const> links) {
    linking_ = LightLinking({links.begin(), links.end()});
    const NodeNames names(rig.nodes());
    std::multimap<NodeId, std::uint32_t> named;
    for (std::uint32_t link = 0; link < links.size(); ++link) {
        for (const std::string& name : links[link]->names) {
            for (const NodeId node : names.find_all(name)) named.emplace(node, link);
        }
    }
    auto next = named.begin();
    for (const NodeSetup& node : rig.nodes()) {
        std::uint32_t own = node.parent == no_node ? 0 : node_classes_[node.parent];
        for (; next != named.end() && next->first == node_classes_.size(); ++next)
            own = linking_.class_with(own, next->second);
        node_classes_.push_back(static_cast<std::uint16_t>(own));
    }
}

}  // namespace smear
