#pragma once

#include <unordered_map>

#include "base/place.hpp"
#include "scene/scene.hpp"

namespace smear {

/// A scene has neither a camera nor an object.
class NothingToFrame : public InputError {
public:
    using InputError::InputError;
};

/// A camera that a model file has put on a node. It looks along the node's -Z, with +Y up.
struct NodeCamera {
    NodeId node = 0;
    bool orthographic = false;
    /// Its `ortho_height` if it is orthographic, and else its `vfov`.
    AnimatedValue extent;
    /// The width over the height of the picture that it is meant for, or 0.
    double aspect = 0;
    AnimatedValue clip_start = 0.0;
};

/// The way to make a `Scene` that the renderer can trust, from a file or from code.
/// Whatever is wrong throws an `InputError` that starts with the `place` that came with it, and is not added.
/// Drives that vary come from animation/keying.hpp, which checks them likewise.
class SceneBuilder {
public:
    explicit SceneBuilder(const Timeline& timeline = {}, const Place& place = "animation");
    /// Opens a finished scene again. Its indices stay as they are, and so serve as handles from one edit to the next.
    explicit SceneBuilder(const Scene& scene);

    /// Sets `Scene::expects_moves`.
    void expect_moves() { scene_.expects_moves = true; }
    void set_settings(const RenderSettings& settings, const Place& place = "render");
    void set_environment(Environment environment, const Place& place = "environment");
    void set_skybox(Skybox skybox, const Place& place = "skybox");
    /// `parent_name`, if given, takes the place of `camera.parent`. Like its targets, that node may come later.
    void set_camera(CameraSetup camera, std::optional<std::string> parent_name = {}, const Place& place = "camera");
    /// The camera is the one on the node of that name, which may come later. Only the aperture and the focus of `lens`
    /// count.
    void use_camera(std::string name, CameraSetup lens, const Place& place = "camera");

    /// Refuses that many more nodes if they would be too many. Otherwise it allocates for them, each with an object.
    void make_room(std::size_t nodes, const Place& place = "graph");

    /// Returns its index. These count up from 0, as do the ids of nodes.
    std::uint32_t add_material(Material material, const Place& place = "material");
    std::uint32_t add_medium(Medium medium, const Place& place = "medium");
    /// Its medium has been added. If that has a grid, this adds a node for it below `holder`, which may be `no_node`.
    std::uint32_t add_volume(Volume volume, NodeId holder, const Place& place = "volume");
    /// Its parent has been added. The targets of its links may come later.
    NodeId add_node(NodeSetup node, const Place& place = "node");
    /// Its node and its materials have been added. Objects keep their order, and a shared mesh is checked once.
    void add_object(Object object, const Place& place = "object");
    /// Its node has been added. Lights keep their order.
    void add_light(Light light, const Place& place = "light");
    /// A point light that stands for one infinitely far away, which shines along -Z with its colour as its irradiance.
    /// Its node is a leaf with no transform of its own, and holds nothing else.
    void add_distant_light(Light light, const Place& place = "light");
    /// Its node has been added.
    void add_node_camera(NodeCamera camera, const Place& place = "camera");

    // These replace what has that index, and check it as those above do. A node that is never present is as good as
    // removed.
    void set_material(std::uint32_t index, Material material, const Place& place = "material");
    void set_light(std::size_t index, Light light, const Place& place = "light");
    void set_object(std::size_t index, Object object, const Place& place = "object");
    /// It keeps its parent.
    void set_node(NodeId id, NodeSetup node, const Place& place = "node");

    [[nodiscard]] const NodeSetup& node(NodeId id) const { return nodes_[id]; }
    [[nodiscard]] const Material& material(std::uint32_t index) const { return scene_.materials[index]; }
    [[nodiscard]] const Medium& medium(std::uint32_t index) const { return scene_.media[index]; }
    [[nodiscard]] const std::vector<NodeCamera>& node_cameras() const { return node_cameras_; }
    [[nodiscard]] std::size_t node_count() const { return nodes_.size(); }
    [[nodiscard]] std::size_t object_count() const { return scene_.objects.size(); }
    [[nodiscard]] std::size_t light_count() const { return scene_.lights.size(); }

    /// Finds the nodes that are named, and refuses unknown or ambiguous names and cycles. If no camera was set, it is
    /// the first that is on a node, or else one that frames everything. `warnings` gains any that there are.
    [[nodiscard]] Scene finish(std::vector<std::string>* warnings = nullptr) &&;

private:
    /// A link whose target is yet to be found.
    struct OpenLink {
        Link* link;
        Place place;
    };

    /// How many of each a mesh counts on.
    struct MeshNeeds {
        std::size_t slots = 0;
        std::size_t joints = 0;
    };

    [[nodiscard]] OpenLink open_link(Link& link, Place place) const;
    /// Checks all but its parent, and notes its links.
    void admit_node(NodeSetup& node, const Place& place);
    [[nodiscard]] const MeshNeeds& needs_of(const MeshPointer& mesh, const Place& place);
    void check_deformation(const Object& object, const Place& place);
    void look_through(const NodeCamera& camera);
    void look_through_parent(const std::string& name);
    void find_targets();

    Scene scene_;
    std::vector<NodeSetup> nodes_;
    /// How many nodes are above each.
    std::vector<std::uint16_t> depths_;
    std::vector<OpenLink> node_links_;
    /// The meshes that have been checked.
    std::unordered_map<MeshPointer, MeshNeeds> mesh_needs_;
    std::vector<std::size_t> distant_lights_;
    std::optional<Place> distant_light_place_;
    std::vector<NodeCamera> node_cameras_;

    CameraSetup camera_;
    /// Set once there is a camera.
    std::optional<Place> camera_place_;
    std::optional<std::string> camera_parent_name_;
    /// The camera is the one on that parent.
    bool uses_node_camera_ = false;
    std::vector<OpenLink> camera_links_;
};

}  // namespace smear
