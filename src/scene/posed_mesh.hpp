#pragma once

#include <vector>

#include "scene/scene.hpp"

namespace smear {

/// An object's mesh at one time, straight from the definitions and in double precision.
struct PosedMesh {
    MeshPointer mesh;
    /// In world space, for each of the mesh's.
    std::vector<Vec3d> positions;
};

/// For an object that is a mesh, whether it deforms or not.
PosedMesh pose_mesh(const Rig& rig, const Object& object, double time);

}  // namespace smear
