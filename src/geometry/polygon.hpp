#pragma once

#include <span>

#include "geometry/mesh.hpp"

namespace smear {

/// Cuts a polygon, convex or not, into triangles of the same winding. Their corners index `outline`.
void triangulate(std::span<const Vec3f> outline, std::vector<Corners>& triangles);

}  // namespace smear
