#pragma once

#include <span>

#include "geometry/mesh.hpp"

namespace smear {

/// Cuts a polygon, convex or not, into triangles of the same winding. Their corners index `outline`.
/// It takes time n log n, unless the outline crosses itself. Triangles without area may be given or left out.
void triangulate(std::span<const Vec3d> outline, std::vector<Corners>& triangles);

}  // namespace smear
