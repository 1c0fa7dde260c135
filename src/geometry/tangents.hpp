#pragma once

#include <optional>
#include <span>

#include "geometry/mesh.hpp"

namespace smear {

/// The UVs that a normal map uses. `second` stands for the first in a mesh that has no second.
enum class UvSet : std::uint8_t { none, first, second };

/// A copy of the mesh in which each corner that needs a tangent, and has none that spans a plane with its normal, has
/// that of MikkTSpace (Mikkelsen 2008, "Simulation of Wrinkled Surfaces Revisited"). Each morph moves those to the
/// tangents of its own shape, as glTF 2.0 asks. There is no copy if nothing is missing.
///
/// `sets` has an entry for each material slot, or one for all. A corner whose surroundings have no area in UV space
/// gets a zero. The time is linear in the triangles, for the mesh and for each morph.
std::optional<Mesh> with_tangents(const Mesh& mesh, std::span<const UvSet> sets);

}  // namespace smear
