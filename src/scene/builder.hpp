#pragma once

#include <unordered_map>

#include "base/place.hpp"
#include "scene/scene.hpp"

namespace smear {

/// The way to make a `Scene` that the renderer can trust, from a file or from code.
/// Whatever is wrong throws an `InputError` that starts with the `place` that came with it, and is not added.
/// Drives that vary come from animation/keying.hpp, which checks them likewise.
class SceneBuilder {
public:
    explicit SceneBuilder(const Timeline& timeline = {}, const Place& place = "animation");

    void set_settings(const RenderSettings& settings, const Place& place = "render");
    void set_environment(Environment environment, const Place& place = "environment");
    void set_skybox(Skybox skybox, const Place& place = "skybox");
    /// `parent_name`, if given, takes the place of `camera.parent`. Like its targets, that node may come later.
    void set_camera(CameraSetup camera, std::optional<std::string> parent_name = {}, const Place& place = "camera");

    /// Refuses that many more nodes if they would be too many. Otherwise it allocates for them, each with an object.
    void make_room(std::size_t nodes, const Place& place = "graph");

    /// Returns its index. These count up from 0, as do the ids of nodes.
    std::uint32_t add_material(Material material, const Place& place = "material");
    /// Its parent has been added. The targets of its links may come later.
    NodeId add_node(NodeSetup node, const Place& place = "node");
    /// Its node and its materials have been added. Objects keep their order, and a shared mesh is checked once.
    void add_object(Object object, const Place& place = "object");
    /// Its node has been added. Lights keep their order.
    void add_light(Light light, const Place& place = "light");
    [[nodiscard]] std::size_t object_count() const { return scene_.objects.size(); }
    [[nodiscard]] std::size_t light_count() const { return scene_.lights.size(); }

    /// Finds the nodes that are named, and refuses unknown or ambiguous names and cycles.
    [[nodiscard]] Scene finish() &&;

private:
    /// A link whose target is yet to be found.
    struct OpenLink {
        Link* link;
        Place place;
    };

    [[nodiscard]] OpenLink open_link(Link& link, Place place) const;
    [[nodiscard]] std::size_t slots_of(const MeshPointer& mesh, const Place& place);
    void find_targets();

    Scene scene_;
    std::vector<NodeSetup> nodes_;
    /// How many nodes are above each.
    std::vector<std::uint16_t> depths_;
    std::vector<OpenLink> node_links_;
    /// The meshes that have been checked, and how many material slots each uses.
    std::unordered_map<MeshPointer, std::size_t> slot_counts_;

    CameraSetup camera_;
    /// Set once there is a camera.
    std::optional<Place> camera_place_;
    std::optional<std::string> camera_parent_name_;
    std::vector<OpenLink> camera_links_;
};

}  // namespace smear
