#pragma once

#include "geometry/mesh.hpp"

namespace smear {

// Both are closed, face outward and are centred on the origin.

/// Each face has the UVs of the unit square. `bevel` is the radius of the edges, at most half of the shortest side.
Mesh make_box(const Vec3d& size, double bevel);

/// Along Y. On the side, u runs as on a sphere and v upward. Each cap is the disc within the unit square.
Mesh make_cylinder(double radius, double height);

}  // namespace smear
