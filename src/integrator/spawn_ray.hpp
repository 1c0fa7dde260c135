#pragma once

#include "integrator/surfaces.hpp"

namespace smear {

/// The origins of eight spawned rays, and the instance to use in avoiding self-intersection.
struct SpawnedRay8 {
    Vec3x8 origin;
    Uint8 from_instance;
};

/// Appends the chosen lanes' rays. The caller packs their directions.
SMEAR_INLINE void pack_spawned(const Packing& pack, const SurfaceInteraction8& surface, const SpawnedRay8& start,
                               Float8 time, RayBatch& rays) {
    pack(rays.origin, start.origin);
    pack(rays.time, time);
    pack(rays.from_instance, start.from_instance);
    pack(rays.from_primitive, surface.from_primitive);
}

/// The slow path of `spawn_ray`, for when some lanes are `lifted`.
SpawnedRay8 spawn_from_curve(const Frame& frame, const SurfaceInteraction8& surface, const Vec3x8& direction,
                             Float8 time, Mask8 lifted);

/// Returns offset origins for rays in those unit directions. To avoid the shadow terminator artefact, a grazing ray
/// from an `opaque` smooth mesh is lifted onto the curved surface that the vertex normals imply. No origin is lifted
/// through another surface.
SMEAR_INLINE SpawnedRay8 spawn_ray(const Frame& frame, const SurfaceInteraction8& surface, const Vec3x8& direction,
                                   Float8 time, Mask8 opaque) {
    if (const Mask8 lifted = opaque & surface.lifted; any(lifted))
        return spawn_from_curve(frame, surface, direction, time, lifted);
    return {surface.offset_origin(direction), surface.from_instance};
}

}  // namespace smear
