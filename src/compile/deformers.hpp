#pragma once

#include <memory>
#include <vector>

#include "accel/deformation/deforming_shape.hpp"
#include "compile/origin.hpp"
#include "scene/mesh_sequence.hpp"

namespace smear {

/// What a stage keeps of an object that deforms, or of one run of its sequence.
struct DeformingGeometry {
    std::uint32_t instance = 0;
    const Object* object = nullptr;
    /// That of its `InstanceGeometry`: for a sequence, the first of the run.
    MeshPointer mesh;
    /// Null for a sequence, whose vertices are new in each frame.
    std::shared_ptr<const SkinBvh> tree;
    MeshSequence::Run run;
};

/// The runs of an object's sequence that show within `span`, or one for all time if it has no sequence.
std::vector<MeshSequence::Run> runs_within(const Object& object, TimeSpan span);

/// One for each body, in order. `scene` must outlive them.
std::vector<Deformer> make_deformers(std::span<const DeformingGeometry> geometries, const Scene& scene,
                                     const Origin& origin, TimeSpan shutter);

}  // namespace smear
