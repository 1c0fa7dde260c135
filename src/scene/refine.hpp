#pragma once

#include <map>

#include "scene/scene.hpp"

namespace smear {

/// What an object's subdivided or displaced mesh was made from.
struct RefinedFrom {
    MeshPointer mesh;
    std::shared_ptr<const Deformation> deformation;
    /// By slot, and null for one that has none.
    std::vector<std::shared_ptr<const Program>> displacements;
    std::shared_ptr<const Subdivision> subdivision;
    /// Of all else that the result depends on.
    std::uint64_t digest = 0;
    std::weak_ptr<const Mesh> result;
};

/// The refined meshes that are still in use somewhere, by their source and `RefinedFrom::digest`.
class RefinedMeshes : public std::map<std::pair<const Mesh*, std::uint64_t>, std::shared_ptr<const RefinedFrom>> {};

/// Gives each object that has a subdivision or a displacing material its refined mesh, unless it has that already.
/// Objects that are alike share one. Throws `InputError`, naming the object, if it would not fit in memory.
void refine_meshes(Scene& scene, RefinedMeshes& known, std::vector<std::string>* warnings);

}  // namespace smear
