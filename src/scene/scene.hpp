#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "geometry/mesh.hpp"
#include "geometry/object_attributes.hpp"
#include "lights/environment.hpp"
#include "lights/light.hpp"
#include "lights/skybox.hpp"
#include "materials/material.hpp"
#include "media/medium.hpp"
#include "modeling/subdivision_settings.hpp"
#include "scene/curve_sequence.hpp"
#include "scene/deformation.hpp"
#include "scene/rig.hpp"
#include "scene/settings.hpp"
#include "scene/stream.hpp"
#include "scene/timeline.hpp"

namespace smear {

struct Sphere {
    Vec3d center;
    double radius = 1;
};

/// Objects that share a mesh share its BVH.
using MeshPointer = std::shared_ptr<const Mesh>;

struct RefinedFrom;
class RefinedMeshes;

/// A shape on a node of the rig.
struct Object {
    NodeId node = 0;
    std::variant<Sphere, MeshPointer, CurveShape> shape;
    /// An index into `Scene::materials`.
    std::uint32_t material = 0;
    /// If set, a triangle's material is `material` plus its slot in the mesh.
    bool uses_material_slots = false;
    /// Whether camera rays see it, with inheritance applied.
    bool visible = true;
    /// Null for a rigid shape.
    std::shared_ptr<const Deformation> deformation;
    /// The index in `Scene::volumes` of the volume that it bounds, alone or with other objects, or `no_index`.
    std::uint32_t volume = no_index;
    /// Its number among the copies that an instancer makes, by which it has its values of `attributes`.
    std::uint32_t instance = 0;
    /// These may be null.
    std::shared_ptr<const ObjectAttributes> attributes;
    std::shared_ptr<const RayRules> rules;
    std::shared_ptr<const Subdivision> subdivision;
    /// Set once the builder has replaced the mesh by its subdivided or displaced one.
    std::shared_ptr<const RefinedFrom> refined_from;

    /// The slots of its primitives, in the first of its keys. Empty unless it uses them.
    [[nodiscard]] std::span<const std::uint32_t> material_slots() const;
    /// In the node's space, before any deformation.
    [[nodiscard]] Box3d bounds_at_rest() const;
    /// Whether its shape changes in time.
    [[nodiscard]] bool changes_shape(const Rig& rig) const;
};

/// A region that a participating medium fills. Where several overlap, their coefficients add.
struct Volume {
    enum class Extent { objects, grid, scene };

    /// An index into `Scene::media`.
    std::uint32_t medium = 0;
    /// Under `grid`, its objects only name it and show its size.
    Extent extent = Extent::objects;
    /// Whether camera rays see it, and the other `RayKind`s that do not.
    bool visible = true;
    std::uint32_t unseen_by = 0;
    /// If it has a grid or a graph, the node of their space.
    NodeId grid_node = no_node;
    /// Camera rays see it only in front of a surface, since a render layer below this one shows the rest.
    bool needs_backing = false;
};

/// Everything that one picture or sequence is made from.
struct Scene {
    /// The scene graph, which render layers share.
    std::shared_ptr<const Rig> rig;
    std::vector<Object> objects;
    std::vector<Light> lights;
    std::vector<Material> materials;
    std::vector<Medium> media;
    std::vector<Volume> volumes;
    /// What a volume of `Extent::scene` fills: all shapes and lights and the camera, over the whole shot, and that
    /// much further on each side.
    Box3d atmosphere_bounds;
    double atmosphere_margin = 0;
    Environment environment;
    std::optional<Skybox> skybox;
    Timeline timeline;
    RenderSettings settings;
    /// If set, this scene has only the timeline and the settings, and all else comes from `scene_for`.
    std::shared_ptr<SceneStream> stream;
    /// Edits will move its objects, so each mesh keeps a BVH of its own, and none is baked into a shared one.
    bool expects_moves = false;
    /// A `SceneEditor` counts its edits here, and a renderer then prepares the scene again.
    std::uint64_t revision = 0;

    /// Whether anything but the camera changes in time.
    [[nodiscard]] bool varies() const;
    /// Those of all objects and lights, each once.
    [[nodiscard]] std::vector<const LightLink*> light_links() const;
};

}  // namespace smear
