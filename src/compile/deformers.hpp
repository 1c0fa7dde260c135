#pragma once

#include <memory>
#include <vector>

#include "accel/deformation/deforming_shape.hpp"
#include "compile/origin.hpp"
#include "scene/mesh_sequence.hpp"

namespace smear {

/// What a `PreparedScene` keeps of a deforming object, or of one constant-topology run of its mesh sequence.
struct DeformingGeometry {
    std::uint32_t instance = 0;
    const Object* object = nullptr;
    /// The mesh of its `InstanceGeometry`. For a sequence, this is the first mesh of the run.
    MeshPointer mesh;
    /// Null for a sequence, whose vertices are new in each frame.
    std::shared_ptr<const SkinBvh> tree;
    MeshSequence::Run run;
};

/// The runs of an object's mesh sequence that overlap `span`, or one run for all time if it has no sequence.
std::vector<MeshSequence::Run> runs_within(const Object& object, TimeSpan span);

/// Makes one deformer for each geometry, in order. `scene` must outlive them.
std::vector<Deformer> make_deformers(std::span<const DeformingGeometry> geometries, const Scene& scene,
                                     const Origin& origin, TimeSpan shutter);

}  // namespace smear
