#pragma once

#include "integrator/surfaces.hpp"

namespace smear {

/// Interpolates the vertex normals of the `smooth` lanes. It sets their shading normal, `horizon` and `bent`, and the
/// `lift` onto the implied curved surface that avoids the shadow terminator artefact. Returns the interpolated unit
/// normals in world space, not flipped toward the viewer, and NaN where there is none. `placement` is the
/// object-to-world transform, or null if all lanes are in world space.
Vec3x8 interpolate_vertex_normals(const Transform8* placement, Mask8 smooth, SurfaceInteraction8& surface);

}  // namespace smear
