#pragma once

#include "integrator/surfaces.hpp"

namespace smear {

/// Interpolates the vertex normals of the `smooth` lanes. It sets their shading normal, `horizon` and `bent`, and the
/// `lift` onto the implied curved surface that avoids the shadow terminator artefact. Returns the interpolated unit
/// normals in world space, not flipped toward the viewer, and NaN where there is none. `placement` is the
/// object-to-world transform, or null if all lanes are in world space.
Vec3x8 interpolate_vertex_normals(const Transform8* placement, Mask8 smooth, SurfaceInteraction8& surface);

/// The transforms of the hits' instances, unless all `active` hits are in world space already.
SMEAR_INLINE std::optional<Transform8> placement_at(const Frame& frame, const SurfaceInteraction8& surface, Float8 time,
                                                    Mask8 active) {
    if (!any(active & ~equal(surface.from_instance, baked_instance) &
             ~has_bits(surface.flags, InstanceGeometry::deforms)))
        return std::nullopt;
    return frame.tlas().transforms(surface.from_instance, time);
}

/// Applies vertex normals to the `active` lanes that have them, and returns the outward shading normals.
SMEAR_INLINE Vec3x8 outward_shading_normal(const Transform8* placement, Mask8 active, SurfaceInteraction8& surface) {
    const ShadingFrame8& facing = surface.facing;
    const Vec3x8 flat = select(facing.outside, facing.geometric_normal, -facing.geometric_normal);
    const Mask8 smooth = active & has_bits(surface.flags, InstanceGeometry::has_normals);
    if (!any(smooth)) return flat;
    const Vec3x8 normal = interpolate_vertex_normals(placement, smooth, surface);
    return select(is_finite(normal.x + normal.y + normal.z), normal, flat);
}

}  // namespace smear
