#pragma once

#include "assets/array_set.hpp"
#include "scene/scene.hpp"

namespace smear {

/// A mesh at one time, as arrays.
struct MeshKey {
    double time = 0;
    std::shared_ptr<const ArraySet> arrays;
    /// The index along the first axis of the points and normals that have an axis of time.
    std::size_t row = 0;
    /// The shape holds until the next key.
    bool holds = false;
};

struct MeshReading {
    /// Faces without normals are shaded smoothly.
    bool smooth = false;
    /// Material indices must be below this, unless it is 0.
    std::size_t materials = 0;
};

/// One key for each of the set's times, or one at `time` if it has none. Throws `InputError` for an array that is
/// unknown, missing or of the wrong shape.
std::vector<MeshKey> mesh_keys_of(const std::shared_ptr<const ArraySet>& arrays, double time, const Timeline& timeline);

/// Throws `InputError`.
Mesh read_still_mesh(const MeshKey& key, const MeshReading& reading);

/// The keys are in order of time. Each is read, and may throw `InputError`, when a frame first needs it.
std::shared_ptr<const MeshSequence> mesh_sequence_of(std::vector<MeshKey> keys, const MeshReading& reading);

}  // namespace smear
