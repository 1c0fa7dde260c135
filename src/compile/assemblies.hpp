#pragma once

#include <vector>

#include "scene/scene.hpp"

namespace smear {

/// Meshes that are rigidly attached to one animated node. They are baked into one BLAS in its space, so a ray evaluates
/// one transform for all of them.
struct Assembly {
    struct Part {
        /// An index into `Scene::objects`.
        std::uint32_t object = 0;
        /// From its mesh's positions to the node's space, less `center`.
        Affine matrix;
    };

    NodeId node = no_node;
    Vec3d center;
    std::vector<Part> parts;
};

/// Finds the assemblies that are worth copying their meshes for. No part emits, deforms, or has its own animated
/// visibility.
std::vector<Assembly> find_assemblies(const Scene& scene);

/// The same for spheres, whose matrices are from the unit sphere. They may emit.
std::vector<Assembly> find_sphere_assemblies(const Scene& scene);

}  // namespace smear
