#pragma once

#include "integrator/spawn_ray.hpp"
#include "integrator/wavefront.hpp"

namespace smear {

/// The eight paths from `first` on, where they are about to scatter at surfaces.
struct Vertex8 {
    const SurfaceInteraction8& surface;
    const Bsdf8& bsdf;
    std::size_t first;
    Float8 time;
    /// As `LightSampleContext8::normal`.
    Vec3x8 lit_side;
    /// Where light samples are resampled from `glossy_candidates`.
    Mask8 glossy;
    /// On shadow catchers.
    Mask8 caught;
    /// On clear glass that the light samples of an earlier vertex went straight through. Those stand in for what it
    /// transmits.
    Mask8 stood_in;

    /// Both sides of a sheet are outside it.
    SMEAR_INLINE Mask8 is_outside() const {
        return surface.facing.outside | has_bits(surface.flags, MaterialRow::thin);
    }

    /// Appends the chosen lanes' rays, but for their directions.
    SMEAR_INLINE void leave(const SpawnedRay8& start, const Packing& pack, RayBatch& rays) const {
        pack(rays.origin, start.origin);
        pack(rays.time, time);
        pack(rays.from_instance, start.from_instance);
        pack(rays.from_primitive, surface.from_primitive);
    }
};

/// Next-event estimation: samples each source of light, and queues its shadow ray. `choice` picks a lamp, `point` a
/// place on it, and `pick` one of a glossy vertex's candidates.
void estimate_next_event(Wavefront& wave, const Vertex8& vertex, Float8 choice, Point8 point, Float8 pick);

}  // namespace smear
