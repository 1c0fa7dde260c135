#pragma once

#include <vector>

#include "compile/build_cache.hpp"

namespace smear {

/// A mesh of that object with the tangents that its normal maps need: `mesh` itself, unless any are missing.
MeshPointer with_needed_tangents(const Scene& scene, const Object& object, const MeshPointer& mesh);

/// The same for the mesh of each object, and null for one that needs nothing or is a sequence. Objects that would have
/// equal copies share one. The list is empty if no material has a normal map.
std::vector<MeshPointer> mapped_meshes(const Scene& scene, BuildCache& cache);

}  // namespace smear
