#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "scene/scene.hpp"

namespace smear {

/// A mesh and its deformation, which has morph weights or joints but never a `sequence`.
struct MeshInMotion {
    MeshPointer mesh;
    std::shared_ptr<const Deformation> deformation;
    /// The half-open interval [start, end) in which it is shown.
    TimeSpan during = all_time;
};

/// The meshes that a mesh object shows within `span`, in time order. Only a mesh sequence can give more than one.
std::vector<MeshInMotion> meshes_within(const Object& object, TimeSpan span);

/// An object's mesh at one time, morphed and skinned directly in double precision, with no fitting.
struct PosedMesh {
    MeshPointer mesh;
    /// The world position of each of the mesh's vertices.
    std::vector<Vec3d> positions;
};

/// For an object that is a mesh, whether it deforms or not.
PosedMesh pose_mesh(const Rig& rig, const Object& object, double time);

/// As `pose_mesh`, but it evaluates individual points of a mesh on `node`, on demand.
class MeshPoser {
public:
    /// `rig` must outlive it.
    MeshPoser(const Rig& rig, NodeId node, const MeshInMotion& shape, double time);

    [[nodiscard]] std::size_t triangle_count() const { return shape_.mesh->triangles.size(); }
    [[nodiscard]] Vec3d vertex(std::size_t number);
    /// The point whose barycentric coordinates for the triangle's second and third corners are the x and y of
    /// `weights`.
    [[nodiscard]] Vec3d point(std::uint32_t triangle, const Vec3f& weights);

private:
    const Rig* rig_;
    MeshInMotion shape_;
    double time_;
    std::vector<std::pair<const MorphTarget*, double>> morphs_;
    /// The object-to-world matrix, if the mesh has no skin.
    std::optional<Affine> whole_;
    /// The skinning matrices computed so far, by joint.
    std::unordered_map<std::uint32_t, Affine> matrices_;
};

}  // namespace smear
