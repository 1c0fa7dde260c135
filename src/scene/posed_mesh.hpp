#pragma once

#include <vector>

#include "scene/scene.hpp"

namespace smear {

/// A mesh and what deforms it, which is no sequence.
struct MeshInMotion {
    MeshPointer mesh;
    std::shared_ptr<const Deformation> deformation;
    /// It shows from the start of this until before its end.
    TimeSpan during = all_time;
};

/// What an object that is a mesh amounts to within `span`, in order of time. Only a sequence can give more than one.
std::vector<MeshInMotion> meshes_within(const Object& object, TimeSpan span);

/// An object's mesh at one time, straight from the definitions and in double precision.
struct PosedMesh {
    MeshPointer mesh;
    /// In world space, for each of the mesh's.
    std::vector<Vec3d> positions;
};

/// For an object that is a mesh, whether it deforms or not.
PosedMesh pose_mesh(const Rig& rig, const Object& object, double time);

/// Where a point of a triangle is in the world, likewise. `weights` are those of its second and third corners.
Vec3d pose_point(const Rig& rig, NodeId node, const MeshInMotion& shape, std::uint32_t triangle, Vec2f weights,
                 double time);

}  // namespace smear
