#pragma once

#include "geometry/polygon_mesh.hpp"

namespace smear {

/// The triangles of all faces with more than three corners, in order. Each index counts the corners of its own face.
using Triangulation = std::vector<Corners>;

struct Tessellation {
    Mesh mesh;
    /// The faces that `triangulate` could only finish as a fan.
    std::vector<std::size_t> self_intersecting_faces;
    /// Only from `tessellate_pose`.
    Triangulation triangulation;
};

/// Cuts the faces into triangles, and leaves out those of no area.
Tessellation tessellate(PolygonMesh polygons);

/// For one pose of a mesh that deforms. A face of n corners keeps all n - 2 triangles, since one without area here may
/// have some in another pose. `reference`, unless it is empty, is the triangulation of another pose, and is reused.
Tessellation tessellate_pose(PolygonMesh polygons, const Triangulation& reference);

}  // namespace smear
