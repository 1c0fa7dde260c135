#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "geometry/mesh.hpp"
#include "lights/environment.hpp"
#include "lights/light.hpp"
#include "lights/skybox.hpp"
#include "materials/material.hpp"
#include "scene/deformation.hpp"
#include "scene/rig.hpp"
#include "scene/settings.hpp"
#include "scene/timeline.hpp"

namespace smear {

struct Sphere {
    Vec3d center;
    double radius = 1;
};

/// Objects that share a mesh share its BVH.
using MeshPointer = std::shared_ptr<const Mesh>;

/// A shape on a node of the rig.
struct Object {
    NodeId node = 0;
    std::variant<Sphere, MeshPointer> shape;
    /// An index into `Scene::materials`.
    std::uint32_t material = 0;
    /// If set, a triangle's material is `material` plus its slot in the mesh.
    bool uses_material_slots = false;
    /// To camera rays, with inheritance applied.
    bool visible = true;
    /// Null for a rigid shape.
    std::shared_ptr<const Deformation> deformation;
};

/// Everything that one picture or sequence is made from.
struct Scene {
    /// Layers share one.
    std::shared_ptr<const Rig> rig;
    std::vector<Object> objects;
    std::vector<Light> lights;
    std::vector<Material> materials;
    Environment environment;
    std::optional<Skybox> skybox;
    Timeline timeline;
    RenderSettings settings;

    /// Whether anything but the camera changes in time.
    [[nodiscard]] bool varies() const;
};

}  // namespace smear
