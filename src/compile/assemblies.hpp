#pragma once

#include <vector>

#include "scene/scene.hpp"

namespace smear {

/// Meshes that keep their places on one moving node. They are baked into its space, so a ray poses them all at once.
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

/// Those that are worth the copies of their meshes. No part glows, deforms, or comes and goes by itself.
std::vector<Assembly> find_assemblies(const Scene& scene);

}  // namespace smear
