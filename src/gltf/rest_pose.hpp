#pragma once

#include <span>

#include "gltf/gltf_model.hpp"

namespace smear::gltf {

/// The default scene of a model before any animation, for the few rays that tell how its faces are meant.
/// It has no BVH, so a ray costs a test for each triangle of every primitive whose box it meets.
class RestPose {
public:
    /// A run of a mesh's triangles that have one material.
    struct Primitive {
        const Mesh* mesh = nullptr;
        std::uint32_t material = 0;
        std::size_t first = 0;
        std::size_t end = 0;
        /// Of the mesh's positions.
        Box3d box;
    };
    struct Part {
        const Primitive* primitive = nullptr;
        Affine world_from_mesh;
    };

    /// The segment `origin` + t `direction`, for t from 0 to 1.
    struct ProbeRay {
        Vec3d origin;
        Vec3d direction;

        // The closest hit.
        float t = 1;
        std::uint32_t material = no_index;
        bool is_backface = false;
    };

    /// `model` must outlive it.
    explicit RestPose(const GltfModel& model);

    /// Of a node with instances, only the first is there.
    [[nodiscard]] std::span<const Part> parts() const { return parts_; }
    [[nodiscard]] std::span<const Vec3d> cameras() const { return cameras_; }
    [[nodiscard]] const Box3d& bounds() const { return bounds_; }

    /// Returns how many boxes and triangles it tested, eight probes at a time.
    std::size_t trace(std::span<ProbeRay> probes) const;

private:
    /// For each mesh.
    std::vector<std::vector<Primitive>> primitives_;
    std::vector<Part> parts_;
    std::vector<Vec3d> cameras_;
    Box3d bounds_;
};

}  // namespace smear::gltf
