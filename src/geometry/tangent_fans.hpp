#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "math/vec.hpp"

namespace smear {

/// Corners are welded into one vertex if all three members are equal, whatever their indices in the mesh.
struct TangentVertex {
    Vec3f position;
    Vec3f normal;
    Vec2f uv;
};

/// A triangle's orientation in UV space. One that is `collapsed` has no area there, or gives u or v no direction.
enum class UvWinding : std::uint8_t { kept, mirrored, collapsed };

/// The corners that share a tangent in MikkTSpace: those around one vertex whose triangles are joined by edges and wind
/// the same way in UV space.
struct TangentFans {
    /// The fan of each corner, three for each triangle.
    std::vector<std::uint32_t> of_corner;
    /// For each fan.
    std::vector<bool> is_mirrored;
};

/// `corners` has three entries for each of `windings`, and fewer than 2^32.
///
/// A collapsed triangle joins the first fan that reaches it. One with two equal positions joins no edges, and borrows
/// the fans of equal vertices. A corner that is left over is a fan of its own.
TangentFans find_tangent_fans(std::span<const TangentVertex> corners, std::span<const UvWinding> windings);

}  // namespace smear
