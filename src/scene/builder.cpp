#include "scene/builder.hpp"

#include <fmt/core.h>

#include "animation/keying.hpp"
#include "base/words.hpp"
#include "scene/checks.hpp"
#include "scene/distant_lights.hpp"
#include "scene/extent.hpp"
#include "scene/fields.hpp"
#include "scene/framing.hpp"
#include "scene/node_names.hpp"
#include "scene/refine.hpp"

namespace smear {
namespace {

/// World transforms are evaluated recursively, so the call stack limits the depth of the scene graph.
constexpr std::uint16_t deepest_nesting = 1000;

void check_index(std::size_t index, std::size_t count, std::string_view noun, const Place& place,
                 std::string_view part) {
    if (index >= count)
        place.fail(part, fmt::format("there is no {} {}: there are {} so far, counted from 0", noun, index, count));
}

template <class Item>
void move_last_to(std::vector<Item>& items, std::size_t index) {
    items[index] = std::move(items.back());
    items.pop_back();
}

}  // namespace

SceneBuilder::SceneBuilder(const Timeline& timeline, const Place& place)
    : refined_meshes_(std::make_shared<RefinedMeshes>()) {
    check_timeline(timeline, place);
    scene_.timeline = timeline;
}

SceneBuilder::SceneBuilder(const Scene& scene)
    : scene_(scene),
      refined_meshes_(std::make_shared<RefinedMeshes>()),
      camera_(scene.rig->camera_setup().clone()),
      camera_place_("camera") {
    for (const NodeSetup& node : scene.rig->nodes()) {
        depths_.push_back(node.parent == no_node ? 0 : depths_[node.parent] + 1);
        nodes_.push_back(node.clone());
    }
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
    uses_node_camera_ = false;
    camera_links_ = std::move(links);
}

void SceneBuilder::use_camera(std::string name, CameraSetup lens, const Place& place) {
    set_camera({.look_at = Vec3d{0, 0, -1},
                .aperture_radius = lens.aperture_radius,
                .focus_distance = lens.focus_distance,
                .focus = std::move(lens.focus),
                .clip_end = lens.clip_end,
                .shift = lens.shift,
                .optics = lens.optics},
               std::move(name), place);
    uses_node_camera_ = true;
}

void SceneBuilder::add_node_camera(NodeCamera camera, const Place& place) {
    check_index(camera.node, nodes_.size(), "node", place, "");
    const Field& field = camera.orthographic ? ortho_height_field : vfov_field;
    place.blaming("", [&] { check_property(field, camera.extent); });
    const auto at =
        camera.is_preferred ? std::ranges::find(node_cameras_, false, &NodeCamera::is_preferred) : node_cameras_.end();
    node_cameras_.insert(at, std::move(camera));
}

void SceneBuilder::look_through(const NodeCamera& camera) {
    camera_.parent = camera.node;
    camera_.look_at = Vec3d{0, 0, -1};
    camera_.orthographic = camera.orthographic;
    (camera.orthographic ? camera_.ortho_height : camera_.vfov) = camera.extent;
    camera_.clip_start = camera.clip_start;
}

void SceneBuilder::look_through_parent(const std::string& name) {
    const auto found = std::ranges::find(node_cameras_, camera_.parent, &NodeCamera::node);
    if (found != node_cameras_.end()) return look_through(*found);
    std::vector<std::string_view> names;
    names.reserve(node_cameras_.size());
    for (const NodeCamera& camera : node_cameras_) names.emplace_back(nodes_[camera.node].name);
    camera_place_->fail("use",
                        fmt::format(R"(the node "{}" has no camera; {})", name,
                                    names.empty() ? "no glTF or USD file of the scene has one" : suggest(name, names)));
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

std::uint32_t SceneBuilder::add_medium(Medium medium, const Place& place) {
    place.blaming("", [&] { check_properties(medium, medium_properties); });
    scene_.media.push_back(std::move(medium));
    return static_cast<std::uint32_t>(scene_.media.size() - 1);
}

std::uint32_t SceneBuilder::add_volume(Volume volume, NodeId holder, const Place& place) {
    check_index(volume.medium, scene_.media.size(), "medium", place, "");
    const Medium& medium = scene_.media[volume.medium];
    if (!medium.grid && volume.extent == Volume::Extent::grid) place.fail("", "the medium has no grid");
    if (medium.grid || medium.graph) {
        const auto& [translate, rotate, scale] = medium.pose;
        volume.grid_node = add_node({.parent = holder,
                                     .composition = Composition::matrix,
                                     .translate = translate,
                                     .rotate = rotate,
                                     .scale = scale},
                                    place);
    }
    scene_.volumes.push_back(volume);
    return static_cast<std::uint32_t>(scene_.volumes.size() - 1);
}

void SceneBuilder::add_light(Light light, const Place& place) {
    check_index(light.node, nodes_.size(), "node", place, "");
    place.blaming("", [&] { check_light(light); });
    scene_.lights.push_back(std::move(light));
}

void SceneBuilder::add_distant_light(Light light, const Place& place) {
    add_light(std::move(light), place);
    distant_lights_.push_back(scene_.lights.size() - 1);
    if (!distant_light_place_) distant_light_place_ = place;
}

void SceneBuilder::admit_node(NodeSetup& node, const Place& place) {
    check_transform(node, place);
    if (node.aim && (node.aim->chase.spring || node.aim->chase.snap != 0))
        place.fail("aim", "only a follow can have a spring or a snap; use half_life");
    std::vector<OpenLink> links;
    if (node.follow) links.push_back(open_link(*node.follow, place.at("follow")));
    if (node.aim) links.push_back(open_link(*node.aim, place.at("aim")));
    std::ranges::move(links, std::back_inserter(node_links_));
}

NodeId SceneBuilder::add_node(NodeSetup node, const Place& place) {
    check_node_count(static_cast<double>(nodes_.size() + 1), place);
    if (node.parent != no_node) check_index(node.parent, nodes_.size(), "node", place, "parent");
    const std::uint16_t depth = node.parent == no_node ? 0 : depths_[node.parent] + 1;
    if (depth >= deepest_nesting)
        place.fail("parent", fmt::format("nodes are nested deeper than the limit of {}", deepest_nesting));
    admit_node(node, place);
    depths_.push_back(depth);
    nodes_.push_back(std::move(node));
    return static_cast<NodeId>(nodes_.size() - 1);
}

const SceneBuilder::MeshNeeds& SceneBuilder::needs_of(const MeshPointer& mesh, const Place& place) {
    if (!mesh) place.fail("", "the mesh is missing");
    if (const auto known = mesh_needs_.find(mesh); known != mesh_needs_.end()) return known->second;
    MeshNeeds needs{check_mesh(*mesh, place)};
    for (const Influence& influence : mesh->influences)
        needs.joints = max(needs.joints, std::size_t{influence.joint} + 1);
    return mesh_needs_[mesh] = needs;
}

void SceneBuilder::check_deformation(const Object& object, const Place& place) {
    const MeshPointer* mesh = std::get_if<MeshPointer>(&object.shape);
    if (mesh == nullptr) place.fail("", "only a mesh can deform");
    const Deformation& deformation = *object.deformation;
    for (const Joint& joint : deformation.joints) {
        check_index(joint.node, nodes_.size(), "node", place, "joints");
        for (const Vec3d& column : joint.joint_from_mesh.columns) check_value({}, column, place, "joints");
        check_value({}, joint.joint_from_mesh.translation, place, "joints");
    }
    if (deformation.sequence && !(deformation.joints.empty() && deformation.weights.empty()))
        place.fail("", "a sequence of meshes can have no joints or weights");
    if (!deformation.joints.empty()) {
        const std::size_t needed = needs_of(*mesh, place).joints;
        if (needed == 0) place.fail("joints", "the mesh has no influences, so no joint can move it");
        check_index(needed - 1, deformation.joints.size(), "joint", place, "joints");
    }
    if (deformation.weights.size() != (*mesh)->morphs.size())
        place.fail("weights", fmt::format("must be one for each of the mesh's {} morphs, but are {}",
                                          (*mesh)->morphs.size(), deformation.weights.size()));
    for (const AnimatedValue& weight : deformation.weights) place.check("weights", weight.fixed.x);
}

void SceneBuilder::add_object(Object object, const Place& place) {
    check_index(object.node, nodes_.size(), "node", place, "");
    std::size_t slots = 1;
    if (const Sphere* sphere = std::get_if<Sphere>(&object.shape)) {
        check_value({}, sphere->center, place, "center");
        place.check("radius", sphere->radius, NumberRange::positive());
        object.uses_material_slots = false;
    } else if (const CurveShape* curves = std::get_if<CurveShape>(&object.shape)) {
        if (!curves->keys) place.fail("", "the curves are missing");
        if (object.volume != no_index) place.fail("", "curves and points cannot hold a medium");
        std::size_t& known = curve_slots_[curves->keys];
        if (const std::span own = curves->keys->curves()->material_slots; known == 0)
            known = own.empty() ? 1 : std::size_t{std::ranges::max(own)} + 1;
        slots = known;
    } else {
        slots = needs_of(std::get<MeshPointer>(object.shape), place).slots;
    }
    if (object.deformation) check_deformation(object, place);
    if (object.volume != no_index) check_index(object.volume, scene_.volumes.size(), "volume", place, "");
    check_index(object.material + (object.uses_material_slots ? slots - 1 : 0), scene_.materials.size(), "material",
                place, "material");
    scene_.objects.push_back(std::move(object));
}

void SceneBuilder::set_material(std::uint32_t index, Material material, const Place& place) {
    check_index(index, scene_.materials.size(), "material", place, "");
    add_material(std::move(material), place);
    move_last_to(scene_.materials, index);
}

void SceneBuilder::set_light(std::size_t index, Light light, const Place& place) {
    check_index(index, scene_.lights.size(), "light", place, "");
    add_light(std::move(light), place);
    move_last_to(scene_.lights, index);
    std::erase(distant_lights_, index);
}

void SceneBuilder::set_object(std::size_t index, Object object, const Place& place) {
    check_index(index, scene_.objects.size(), "object", place, "");
    add_object(std::move(object), place);
    move_last_to(scene_.objects, index);
}

void SceneBuilder::set_node(NodeId id, NodeSetup node, const Place& place) {
    check_index(id, nodes_.size(), "node", place, "");
    NodeSetup& old = nodes_[id];
    if (node.parent != old.parent) place.fail("parent", "must stay as it is; add a node to the new parent");
    admit_node(node, place);
    if (old.follow || old.aim) {
        std::erase_if(node_links_, [&](const OpenLink& open) {
            return open.link == old.follow.get() || open.link == old.aim.get();
        });
    }
    old = std::move(node);
}

void SceneBuilder::find_targets() {
    // Most scenes name no node, and need no index of names.
    std::optional<NodeNames> names;
    const auto named = [&](const std::string& name, std::string_view indices, const Place& place,
                           std::string_view part) {
        if (!names) names.emplace(nodes_);
        return place.blaming(part, [&] { return names->find(name, indices); });
    };
    for (const LightLink* link : scene_.light_links()) {
        if (!names) names.emplace(nodes_);
        for (const std::string& name : link->names) link->place.blaming("", [&] { return names->find_all(name); });
    }
    if (camera_parent_name_) {
        // A camera often has the name of the node above it.
        const auto is_meant = [&](const NodeCamera& own) { return nodes_[own.node].name == *camera_parent_name_; };
        camera_.parent = uses_node_camera_ && std::ranges::count_if(node_cameras_, is_meant) == 1
                             ? std::ranges::find_if(node_cameras_, is_meant)->node
                             : named(*camera_parent_name_, "", *camera_place_, uses_node_camera_ ? "use" : "parent");
        if (uses_node_camera_) look_through_parent(*camera_parent_name_);
    }
    if (camera_.parent != no_node) check_index(camera_.parent, nodes_.size(), "node", *camera_place_, "parent");
    for (const std::vector<OpenLink>* links : {&camera_links_, &node_links_}) {
        for (const auto& [link, place] : *links) {
            if (link->target == no_node) link->target = named(link->target_name, link->indices, place, "target");
            check_index(link->target, nodes_.size(), "node", place, "target");
        }
    }
}

Scene SceneBuilder::finish(std::vector<std::string>* warnings) && {
    find_targets();
    if (!camera_place_ && !node_cameras_.empty()) look_through(node_cameras_.front());
    const auto rig = std::make_shared<Rig>(std::move(nodes_), std::move(camera_));
    scene_.rig = rig;
    if (!camera_place_ && node_cameras_.empty()) {
        std::optional<CameraSetup> camera = framing_camera(scene_);
        if (!camera) throw NothingToFrame("the scene has no camera, and nothing for one to frame; add one");
        rig->set_camera(std::move(*camera));
    }
    refine_meshes(scene_, *refined_meshes_, warnings);
    // Distant lights do not enlarge these bounds: new ones have not been moved away yet, and the others are left out.
    if (std::ranges::count(scene_.volumes, Volume::Extent::scene, &Volume::extent) > 0)
        scene_.atmosphere_bounds = bounds_of_everything(scene_).padded(scene_.atmosphere_margin);
    if (!move_lights_far_away(distant_lights_, scene_, *rig) && warnings != nullptr && distant_light_place_) {
        warnings->push_back(distant_light_place_->text() +
                            ": a directional light is off by more than 1%, since its scale changes or the scene is too "
                            "large for its brightness; use environment.sun in its place");
    }
    return std::move(scene_);
}

}  // namespace smear
