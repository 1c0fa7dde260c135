#pragma once

#include <span>

#include "geometry/mesh.hpp"

namespace smear {

/// Triangulates a polygon, convex or not, into triangles of the same winding. Their corners index `outline`. Triangles
/// without area may be given or left out. It takes time n log n, unless the outline crosses itself. A very large one
/// that does is finished as a fan, and the result is then false.
bool triangulate(std::span<const Vec3d> outline, std::vector<Corners>& triangles);

}  // namespace smear
