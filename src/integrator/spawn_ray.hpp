#pragma once

#include "integrator/surfaces.hpp"

namespace smear {

/// Where eight rays start, and the instance that they are from.
struct SpawnedRay8 {
    Vec3x8 origin;
    Uint8 from_instance;
};

/// As `spawn_ray`, if any of the `lifted` lanes has a lift.
SpawnedRay8 spawn_from_curve(const Frame& frame, const SurfaceInteraction8& surface, const Vec3x8& direction,
                             Float8 time, Mask8 lifted);

/// For rays in those directions, which are of unit length. Those that are `opaque` and graze a smooth mesh start on the
/// curved surface that it stands for, so that its own facets do not shade it. None is lifted through another surface.
SMEAR_INLINE SpawnedRay8 spawn_ray(const Frame& frame, const SurfaceInteraction8& surface, const Vec3x8& direction,
                                   Float8 time, Mask8 opaque) {
    if (const Mask8 lifted = opaque & surface.lifted; any(lifted))
        return spawn_from_curve(frame, surface, direction, time, lifted);
    return {surface.offset_origin(direction), surface.from_instance};
}

}  // namespace smear
