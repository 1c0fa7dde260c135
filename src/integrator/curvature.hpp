#pragma once

#include "integrator/surfaces.hpp"

namespace smear {

/// Shades the `smooth` lanes, whose meshes have vertex normals, as the curved surface that those imply. It sets their
/// shading normal, horizon and lift, and where they are bent. Returns their normals as the mesh has them, which may be
/// on either side, and NaN where there is none. `placement` is null if all are in world space.
Vec3x8 follow_vertex_normals(const Transform8* placement, Mask8 smooth, SurfaceInteraction8& surface);

}  // namespace smear
