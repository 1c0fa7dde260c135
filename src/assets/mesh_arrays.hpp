#pragma once

#include "assets/array_set.hpp"
#include "scene/scene.hpp"

namespace smear {

struct MeshReading {
    /// Faces without normals are shaded smoothly.
    bool smooth = false;
    /// Material indices must be below this, unless it is 0.
    std::size_t materials = 0;
};

/// A `CheckShapes`.
void check_mesh_shapes(const ArraySet& set, std::size_t times);

/// Throws `InputError`.
Mesh read_still_mesh(const ArrayKey& key, const MeshReading& reading);

/// The keys are in order of time. Each is read, and may throw `InputError`, when a frame first needs it.
std::shared_ptr<const MeshSequence> mesh_sequence_of(std::vector<ArrayKey> keys, const MeshReading& reading);

}  // namespace smear
