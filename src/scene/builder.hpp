#pragma once

#include <unordered_map>

#include "base/place.hpp"
#include "scene/scene.hpp"

namespace smear {

/// Thrown if a scene has neither a camera nor an object to frame.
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
    /// The intended aspect ratio (width over height), or 0 if there is none.
    double aspect = 0;
    AnimatedValue clip_start = 0.0;
    /// It comes before the scene's other cameras.
    bool is_preferred = false;
};

/// Builds a validated `Scene`, from a file or from code. An invalid item is not added, and throws an `InputError` that
/// starts with the `place` that came with it. Animated values come from animation/keying.hpp, which validates them in
/// the same way.
class SceneBuilder {
public:
    explicit SceneBuilder(const Timeline& timeline = {}, const Place& place = "animation");
    /// Opens a finished scene again. Its indices stay as they are, and so serve as handles from one edit to the next.
    explicit SceneBuilder(const Scene& scene);

    /// Sets `Scene::expects_moves`.
    void expect_moves() { scene_.expects_moves = true; }
    /// Subdivided and displaced meshes that an earlier scene still holds are then not made again.
    void share_refined_meshes(std::shared_ptr<RefinedMeshes> meshes) { refined_meshes_ = std::move(meshes); }
    void set_settings(const RenderSettings& settings, const Place& place = "render");
    void set_environment(Environment environment, const Place& place = "environment");
    void set_atmosphere_margin(double margin) { scene_.atmosphere_margin = margin; }
    void set_skybox(Skybox skybox, const Place& place = "skybox");
    /// `parent_name`, if given, takes the place of `camera.parent`. That node, like the targets of the camera's
    /// constraints, may be added later.
    void set_camera(CameraSetup camera, std::optional<std::string> parent_name = {}, const Place& place = "camera");
    /// The camera is the one on the node of that name, which may be added later. It takes its pose, its field of view
    /// and its near plane from there, and the rest from `lens`.
    void use_camera(std::string name, CameraSetup lens, const Place& place = "camera");

    /// Reserves memory for that many more nodes, each with an object. Throws if they would exceed `most_nodes`.
    void make_room(std::size_t nodes, const Place& place = "graph");

    /// Returns the new item's index. Indices count up from 0, as do the ids of nodes.
    std::uint32_t add_material(Material material, const Place& place = "material");
    std::uint32_t add_medium(Medium medium, const Place& place = "medium");
    /// The volume's medium must exist already. If it has a grid or a graph, this adds a node for it below `holder`,
    /// which may be `no_node`.
    std::uint32_t add_volume(Volume volume, NodeId holder, const Place& place = "volume");
    /// The node's parent must exist already. The targets of its constraints may be added later.
    NodeId add_node(NodeSetup node, const Place& place = "node");
    /// The object's node and materials must exist already. Objects keep their order, and a shared mesh is checked once.
    void add_object(Object object, const Place& place = "object");
    /// The light's node must exist already. Lights keep their order.
    void add_light(Light light, const Place& place = "light");
    /// Adds a directional light, given as a point light that `finish` moves far away. It shines along -Z, or along +Z
    /// if it is a sun, and its colour is its irradiance. Its node must be a leaf with no transform of its own that
    /// holds nothing else.
    void add_distant_light(Light light, const Place& place = "light");
    /// The camera's node must exist already.
    void add_node_camera(NodeCamera camera, const Place& place = "camera");

    // These replace the item at that index, and validate it as the `add_` functions do. To remove a node, make it never
    // present.
    void set_material(std::uint32_t index, Material material, const Place& place = "material");
    void set_light(std::size_t index, Light light, const Place& place = "light");
    void set_object(std::size_t index, Object object, const Place& place = "object");
    /// The node's parent must not change.
    void set_node(NodeId id, NodeSetup node, const Place& place = "node");

    [[nodiscard]] const NodeSetup& node(NodeId id) const { return nodes_[id]; }
    [[nodiscard]] const Material& material(std::uint32_t index) const { return scene_.materials[index]; }
    [[nodiscard]] const Medium& medium(std::uint32_t index) const { return scene_.media[index]; }
    [[nodiscard]] const std::vector<NodeCamera>& node_cameras() const { return node_cameras_; }
    [[nodiscard]] std::size_t node_count() const { return nodes_.size(); }
    [[nodiscard]] std::size_t object_count() const { return scene_.objects.size(); }
    [[nodiscard]] std::size_t light_count() const { return scene_.lights.size(); }

    /// Resolves node names, and throws for unknown or ambiguous names and for cycles. If no camera was set, it uses the
    /// first node camera, or else makes one that frames everything. It then subdivides and displaces meshes.
    /// Warnings are appended to `warnings`.
    [[nodiscard]] Scene finish(std::vector<std::string>* warnings = nullptr) &&;

private:
    /// A constraint whose target is not yet resolved.
    struct OpenLink {
        Link* link;
        Place place;
    };

    /// How many material slots and joints a mesh refers to.
    struct MeshNeeds {
        std::size_t slots = 0;
        std::size_t joints = 0;
    };

    [[nodiscard]] OpenLink open_link(Link& link, Place place) const;
    /// Validates everything but the node's parent, and records its constraints for `find_targets`.
    void admit_node(NodeSetup& node, const Place& place);
    [[nodiscard]] const MeshNeeds& needs_of(const MeshPointer& mesh, const Place& place);
    void check_deformation(const Object& object, const Place& place);
    void look_through(const NodeCamera& camera);
    void look_through_parent(const std::string& name);
    void find_targets();

    Scene scene_;
    std::shared_ptr<RefinedMeshes> refined_meshes_;
    std::vector<NodeSetup> nodes_;
    /// The number of ancestors of each node.
    std::vector<std::uint16_t> depths_;
    std::vector<OpenLink> node_links_;
    /// The meshes that have been checked.
    std::unordered_map<MeshPointer, MeshNeeds> mesh_needs_;
    std::unordered_map<std::shared_ptr<const CurveSequence>, std::size_t> curve_slots_;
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
