#pragma once

#include "integrator/spawn_ray.hpp"
#include "integrator/wavefront.hpp"

namespace smear {

/// The surface scattering vertices of the eight paths from `first` on.
struct Vertex8 {
    const SurfaceInteraction8& surface;
    const Bsdf8& bsdf;
    std::size_t first;
    Float8 time;
    /// As `LightSampleContext8::normal`.
    Vec3x8 lit_side;
    /// Lanes that resample their light samples from `glossy_candidates` candidates (RIS).
    Mask8 glossy;
    /// On shadow catchers.
    Mask8 caught;
    /// Lanes on clear glass that an earlier vertex's shadow rays went straight through. Those light samples already
    /// account for the light that it transmits.
    Mask8 covered_by_light_samples;

    /// As in `LightSampleContext8`.
    Uint8 receiver = 0U;

    /// Both sides of thin glass count as outside.
    SMEAR_INLINE Mask8 is_outside() const {
        return surface.facing.outside | has_bits(surface.flags, MaterialRow::thin);
    }

    /// Appends the chosen lanes' rays. The caller packs their directions.
    SMEAR_INLINE void leave(const SpawnedRay8& start, const Packing& pack, RayBatch& rays) const {
        pack(rays.origin, start.origin);
        pack(rays.time, time);
        pack(rays.from_instance, start.from_instance);
        pack(rays.from_primitive, surface.from_primitive);
    }
};

/// Next-event estimation: samples each light source, and queues its shadow ray. The random number `choice` selects an
/// emitter, `point` a position on it, and `pick` one of a glossy vertex's RIS candidates.
void estimate_next_event(Wavefront& wavefront, const Vertex8& vertex, Float8 choice, Point8 point, Float8 pick);

}  // namespace smear
