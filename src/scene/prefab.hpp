#pragma once

#include <map>
#include <span>

#include "scene/builder.hpp"

namespace smear {

/// A model file's nodes and all that is on them, ready to be placed any number of times.
/// Every `NodeId` in it is an index into `nodes`.
struct Prefab {
    struct Part {
        Object object;
        /// If set, the object's `material` indexes `keyed_materials` and not the scene's materials.
        bool has_keyed_materials = false;
        /// If not empty, the object is instanced once with each of these transforms, on a new child of its node.
        std::span<const Pose> instances;
    };

    struct KeyedMaterial {
        Material material;
        /// Whether its animation takes the delay of the copy that it is in.
        bool runs_late = true;
    };

    /// Each comes after its parent. The roots have none.
    std::vector<NodeSetup> nodes;
    std::vector<Part> parts;
    std::vector<Light> lights;
    /// As `SceneBuilder::add_distant_light` takes them.
    std::vector<Light> distant_lights;
    std::vector<NodeCamera> cameras;
    std::vector<KeyedMaterial> keyed_materials;
    /// Keeps the instances alive.
    std::shared_ptr<const void> owner;

    /// For each delay so far, the index at which `keyed_materials` start among the builder's materials. A prefab is
    /// only ever placed in one builder.
    std::map<double, std::uint32_t> placed_materials;
};

struct PrefabUse {
    Prefab* prefab = nullptr;
    /// Whether camera rays see it.
    bool visible = true;
    /// For its shapes and lights. It may be null.
    std::shared_ptr<const RayRules> rules;
    /// For its meshes. It may be null.
    std::shared_ptr<const Subdivision> subdivision;
};

/// What a copy of a node inherits from its ancestors.
struct Surroundings {
    NodeId parent = no_node;
    double delay = 0;
    /// As `Link::indices`.
    std::string indices;
    /// As `Object::instance`.
    std::uint32_t instance = 0;
};

// Copies share their meshes and motions.
NodeSetup copy_node(const NodeSetup& node, const Surroundings& within);
/// `first_joint` is added to the nodes of its joints.
Object copy_object(Object object, NodeId node, double delay, NodeId first_joint = 0);
Light copy_light(Light light, NodeId node, double delay);
NodeCamera copy_camera(NodeCamera camera, NodeId node, double delay);

/// `volume` is for all its objects.
void add_prefab(const PrefabUse& use, const Surroundings& within, std::uint32_t volume, const Place& place,
                SceneBuilder& builder);

}  // namespace smear
