#include "scene/prefab.hpp"

#include "animation/delay.hpp"
#include "animation/turns.hpp"
#include "base/cancel.hpp"
#include "scene/node_names.hpp"

namespace smear {
namespace {

std::uint32_t place_keyed_materials(Prefab& prefab, double delay, const Place& place, SceneBuilder& builder) {
    if (prefab.keyed_materials.empty()) return 0;
    const auto [entry, is_new] = prefab.placed_materials.try_emplace(delay, no_index);
    for (std::size_t i = 0; is_new && i < prefab.keyed_materials.size(); ++i) {
        auto [material, runs_late] = prefab.keyed_materials[i];
        for (const Property<Material>& property : material_properties)
            material.*property.animated = delayed(material.*property.animated, runs_late ? delay : 0);
        entry->second = min(entry->second, builder.add_material(std::move(material), place));
    }
    return entry->second;
}

}  // namespace

NodeSetup copy_node(const NodeSetup& node, const Surroundings& within) {
    NodeSetup copy = node.clone();
    if (!copy.name.empty()) copy.name = name_in_copy(node.name, within.indices);
    copy.parent = within.parent;
    for (AnimatedValue* animated : {&copy.translate, &copy.rotate, &copy.scale, &copy.present})
        *animated = delayed(*animated, within.delay);
    for (Link* link : {copy.follow.get(), copy.aim.get()}) {
        if (link == nullptr) continue;
        link->chase.start += within.delay;
        link->indices = within.indices;
    }
    return copy;
}

Object copy_object(Object object, NodeId node, double delay, NodeId first_joint) {
    object.node = node;
    if (CurveShape* curves = std::get_if<CurveShape>(&object.shape)) curves->delay += delay;
    if (!object.deformation || (delay == 0 && first_joint == 0)) return object;
    auto deformation = std::make_shared<Deformation>(*object.deformation);
    deformation->delay += delay;
    for (Joint& joint : deformation->joints) joint.node += first_joint;
    object.deformation = std::move(deformation);
    return object;
}

Light copy_light(Light light, NodeId node, double delay) {
    light.node = node;
    light.graph_delay += delay;
    for (const Property<Light>& property : light_properties(light.kind))
        light.*property.animated = delayed(light.*property.animated, delay);
    return light;
}

NodeCamera copy_camera(NodeCamera camera, NodeId node, double delay) {
    camera.node = node;
    camera.extent = delayed(camera.extent, delay);
    camera.clip_start = delayed(camera.clip_start, delay);
    return camera;
}

void add_prefab(const PrefabUse& use, const Surroundings& within, std::uint32_t volume, const Place& place,
                SceneBuilder& builder) {
    Prefab& prefab = *use.prefab;
    const auto first = static_cast<NodeId>(builder.node_count());
    for (const NodeSetup& node : prefab.nodes) {
        NodeSetup copy = copy_node(node, within);
        if (node.parent != no_node) copy.parent = first + node.parent;
        builder.add_node(std::move(copy), place);
    }
    const std::uint32_t first_keyed = place_keyed_materials(prefab, within.delay, place, builder);
    for (const auto& [written, has_keyed_materials, instances] : prefab.parts) {
        const NodeId node = first + written.node;
        Object object = copy_object(written, node, within.delay, first);
        object.visible = use.visible;
        object.rules = use.rules;
        object.subdivision = use.subdivision;
        object.volume = volume;
        if (has_keyed_materials) object.material += first_keyed;
        if (instances.empty()) builder.add_object(object, place);
        for (const Pose& pose : instances) {
            throw_if_cancelled();
            object.node = builder.add_node({.parent = node,
                                            .composition = Composition::matrix,
                                            .translate = pose.translation,
                                            .rotate = angles_of(pose.rotation),
                                            .scale = pose.scale,
                                            .from_model = true},
                                           place);
            builder.add_object(object, place);
        }
    }
    const auto placed = [&](const Light& light) {
        Light copy = copy_light(light, first + light.node, within.delay);
        if (use.rules) copy.inherit(*use.rules);
        return copy;
    };
    for (const Light& light : prefab.lights) builder.add_light(placed(light), place);
    for (const Light& light : prefab.distant_lights) builder.add_distant_light(placed(light), place);
    for (const NodeCamera& camera : prefab.cameras)
        builder.add_node_camera(copy_camera(camera, first + camera.node, within.delay), place);
}

}  // namespace smear
