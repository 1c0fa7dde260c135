#pragma once

#include <map>
#include <string>

#include "scene/scene.hpp"
#include "smear/array_mesh.hpp"

namespace smear {

struct ArrayMesh::Shape {
    MeshPointer mesh;
    /// Null unless it has several times.
    std::shared_ptr<const Deformation> deformation;
};

using GivenMeshes = std::map<std::string, ArrayMesh>;

}  // namespace smear
