#include "scene/builder.hpp"

#include <fmt/core.h>

#include "animation/keying.hpp"
#include "scene/checks.hpp"
#include "scene/fields.hpp"
#include "scene/node_names.hpp"

namespace smear {
namespace {

/// A pose is worked out by recursion, on the stack.
constexpr std::uint16_t deepest_nesting = 1000;

void check_index(std::size_t index, std::size_t count, std::string_view noun, const Place& place,
                 std::string_view part) {
    if (index >= count)
        place.fail(part, fmt::format("there is no {} {}: there are {} so far, counted from 0", noun, index, count));
}

}  // namespace

SceneBuilder::SceneBuilder(const Timeline& timeline, const Place& place) {
    check_timeline(timeline, place);
    scene_.timeline = timeline;
}

void SceneBuilder::set_settings(const RenderSettings& settings, const Place& place) {
    check_settings(settings, place);
    scene_.settings = settings;
}

void SceneBuilder::set_environment(Environment environment, const Place& place) {
    place.blaming("", [&] { check_environment(environment); });
    scene_.environment = std::move(environment);
}

void SceneBuilder::set_skybox(Skybox skybox, const Place& place) {
    if (skybox.box.empty() || !is_finite(skybox.box.size())) place.fail("", "needs a box that is finite and not empty");
    scene_.skybox = std::move(skybox);
}

SceneBuilder::OpenLink SceneBuilder::open_link(Link& link, Place place) const {
    check_link(link, scene_.timeline, place);
    link.chase.place = place.text();
    return {&link, std::move(place)};
}

void SceneBuilder::set_camera(CameraSetup camera, std::optional<std::string> parent_name, const Place& place) {
    check_camera(camera, place);
    std::vector<OpenLink> links;
    for (std::size_t i = 0; i < camera.follow.size(); ++i) {
        if (camera.follow[i])
            links.push_back(open_link(*camera.follow[i], place.at(fmt::format("follow/{}", camera_fields[i].name))));
    }
    if (camera.focus) links.push_back(open_link(*camera.focus, place.at("focus_on")));
    camera_ = std::move(camera);
    camera_place_ = place;
    camera_parent_name_ = std::move(parent_name);
    camera_links_ = std::move(links);
}

void SceneBuilder::make_room(std::size_t nodes, const Place& place) {
    check_node_count(static_cast<double>(nodes_.size() + nodes), place);
    // At least twice the room, so that many small calls cost no more than one.
    const auto grow = [&](auto& list) {
        if (list.size() + nodes > list.capacity()) list.reserve(max(list.size() + nodes, 2 * list.size()));
    };
    grow(nodes_);
    grow(scene_.objects);
}

std::uint32_t SceneBuilder::add_material(Material material, const Place& place) {
    place.blaming("", [&] { check_material(material); });
    scene_.materials.push_back(std::move(material));
    return static_cast<std::uint32_t>(scene_.materials.size() - 1);
}

void SceneBuilder::add_light(Light light, const Place& place) {
    check_index(light.node, nodes_.size(), "node", place, "");
    place.blaming("", [&] { check_light(light); });
    scene_.lights.push_back(std::move(light));
}

NodeId SceneBuilder::add_node(NodeSetup node, const Place& place) {
    check_node_count(static_cast<double>(nodes_.size() + 1), place);
    if (node.parent != no_node) check_index(node.parent, nodes_.size(), "node", place, "parent");
    const std::uint16_t depth = node.parent == no_node ? 0 : depths_[node.parent] + 1;
    if (depth >= deepest_nesting)
        place.fail("parent", fmt::format("nodes are nested deeper than the limit of {}", deepest_nesting));
    check_transform(node, place);
    if (node.aim && (node.aim->chase.spring || node.aim->chase.snap != 0))
        place.fail("aim", "only a follow can have a spring or a snap; use half_life");
    std::vector<OpenLink> links;
    if (node.follow) links.push_back(open_link(*node.follow, place.at("follow")));
    if (node.aim) links.push_back(open_link(*node.aim, place.at("aim")));

    std::ranges::move(links, std::back_inserter(node_links_));
    depths_.push_back(depth);
    nodes_.push_back(std::move(node));
    return static_cast<NodeId>(nodes_.size() - 1);
}

std::size_t SceneBuilder::slots_of(const MeshPointer& mesh, const Place& place) {
    if (!mesh) place.fail("", "the mesh is missing");
    if (const auto known = slot_counts_.find(mesh); known != slot_counts_.end()) return known->second;
    const std::size_t slots = check_mesh(*mesh, place);
    slot_counts_.emplace(mesh, slots);
    return slots;
}

void SceneBuilder::add_object(Object object, const Place& place) {
    check_index(object.node, nodes_.size(), "node", place, "");
    std::size_t slots = 1;
    if (const Sphere* sphere = std::get_if<Sphere>(&object.shape)) {
        check_value({}, sphere->center, place, "center");
        place.check("radius", sphere->radius, NumberRange::positive());
        object.uses_material_slots = false;
    } else {
        slots = slots_of(std::get<MeshPointer>(object.shape), place);
    }
    check_index(object.material + (object.uses_material_slots ? slots - 1 : 0), scene_.materials.size(), "material",
                place, "material");
    scene_.objects.push_back(std::move(object));
}

void SceneBuilder::find_targets() {
    // Most scenes name no node, and need no index of names.
    std::optional<NodeNames> names;
    const auto named = [&](const std::string& name, std::string_view indices, const Place& place,
                           std::string_view part) {
        if (!names) names.emplace(nodes_);
        return place.blaming(part, [&] { return names->find(name, indices); });
    };
    if (camera_parent_name_) camera_.parent = named(*camera_parent_name_, "", *camera_place_, "parent");
    if (camera_.parent != no_node) check_index(camera_.parent, nodes_.size(), "node", *camera_place_, "parent");
    for (const std::vector<OpenLink>* links : {&camera_links_, &node_links_}) {
        for (const auto& [link, place] : *links) {
            if (link->target == no_node) link->target = named(link->target_name, link->indices, place, "target");
            check_index(link->target, nodes_.size(), "node", place, "target");
        }
    }
}

Scene SceneBuilder::finish() && {
    if (!camera_place_) throw InputError("the scene has no camera; add one");
    find_targets();
    scene_.rig = std::make_shared<const Rig>(std::move(nodes_), std::move(camera_));
    return std::move(scene_);
}

}  // namespace smear
