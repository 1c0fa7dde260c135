#pragma once

#include <optional>
#include <unordered_map>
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

/// The same for any number of single points of a mesh on that node.
class MeshPoser {
public:
    /// `rig` must outlive it.
    MeshPoser(const Rig& rig, NodeId node, const MeshInMotion& shape, double time);

    [[nodiscard]] std::size_t triangle_count() const { return shape_.mesh->triangles.size(); }
    [[nodiscard]] Vec3d vertex(std::size_t number);
    /// The x and y of `weights` are those of the triangle's second and third corners.
    [[nodiscard]] Vec3d point(std::uint32_t triangle, const Vec3f& weights);

private:
    const Rig* rig_;
    MeshInMotion shape_;
    double time_;
    std::vector<std::pair<const MorphTarget*, double>> morphs_;
    /// Set unless it has a skin.
    std::optional<Affine> whole_;
    /// Of the joints that have been needed.
    std::unordered_map<std::uint32_t, Affine> matrices_;
};

}  // namespace smear
