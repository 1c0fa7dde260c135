#include "scene/scene.hpp"

#include <unordered_set>

#include <algorithm>

#include "media/grid_sequence.hpp"

namespace smear {

std::span<const std::uint32_t> Object::material_slots() const {
    if (!uses_material_slots || std::holds_alternative<Sphere>(shape)) return {};
    const CurveShape* curves = std::get_if<CurveShape>(&shape);
    return curves != nullptr ? curves->keys->curves()->material_slots : std::get<MeshPointer>(shape)->material_slots;
}

Box3d Object::bounds_at_rest() const {
    if (const Sphere* sphere = std::get_if<Sphere>(&shape))
        return Box3d{sphere->center, sphere->center}.padded(sphere->radius);
    const CurveShape* curves = std::get_if<CurveShape>(&shape);
    if (curves == nullptr) return bounds_of(*std::get<MeshPointer>(shape));
    const Box3f& box = curves->keys->curves()->rest->box;
    return {box.low.as<double>() + curves->keys->origin(), box.high.as<double>() + curves->keys->origin()};
}

bool Object::changes_shape(const Rig& rig) const {
    const CurveShape* curves = std::get_if<CurveShape>(&shape);
    return curves != nullptr ? curves->keys->varies() : deformation && deformation->varies(rig);
}

std::vector<const LightLink*> Scene::light_links() const {
    std::vector<const LightLink*> links;
    std::unordered_set<const LightLink*> seen{nullptr};
    const auto add = [&](const RayRules& rules) {
        if (seen.insert(rules.link.get()).second) links.push_back(rules.link.get());
    };
    for (const Light& light : lights) add(light.rules);
    for (const Object& object : objects) {
        if (object.rules) add(*object.rules);
    }
    return links;
}

bool Scene::varies() const {
    const auto is_keyed = [](const Material& material) {
        return any_property_varies(material, material_properties) || (material.graph && material.graph->varies());
    };
    const bool any_keyed = std::ranges::any_of(materials, is_keyed);
    const auto changes = [&](const Object& object) {
        if (!rig->is_ever_present(object.node)) return false;
        if (rig->changes(object.node) || object.changes_shape(*rig)) return true;
        if (!any_keyed || is_keyed(materials[object.material])) return any_keyed;
        return std::ranges::any_of(object.material_slots(),
                                   [&](std::uint32_t slot) { return is_keyed(materials[object.material + slot]); });
    };
    const auto light_changes = [&](const Light& light) {
        if (!rig->is_ever_present(light.node)) return false;
        return rig->changes(light.node) || any_property_varies(light, light_properties(light.kind)) ||
               (light.graph && light.graph->varies);
    };
    const auto volume_changes = [&](const Volume& volume) {
        const Medium& medium = media[volume.medium];
        return any_property_varies(medium, medium_properties) || (medium.grid && medium.grid->varies()) ||
               (medium.graph && medium.graph->whole.varies) ||
               (volume.grid_node != no_node && rig->changes(volume.grid_node));
    };
    return std::ranges::any_of(volumes, volume_changes) || std::ranges::any_of(lights, light_changes) ||
           any_property_varies(environment, environment_properties) ||
           (environment.graph && environment.graph->dome.varies) ||
           (environment.sun && any_property_varies(*environment.sun, sun_properties)) ||
           std::ranges::any_of(objects, changes);
}

}  // namespace smear
