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

    /// The probability that its light samples were to be taken, and the lanes where they are.
    Float8 direct_chance = 1.0F;
    Mask8 takes_direct = ~Mask8{};
    /// Lanes whose light from lamps and suns is carried by photons.
    Mask8 left_to_photons{};

    /// Both sides of thin glass count as outside.
    SMEAR_INLINE Mask8 is_outside() const {
        return surface.facing.outside | has_bits(surface.flags, MaterialRow::thin);
    }
};

/// Next-event estimation: samples each light source, and queues its shadow ray. The random number `choice` selects an
/// emitter, `point` a position on it, and `pick` one of a glossy vertex's RIS candidates.
void estimate_next_event(Wavefront& wavefront, const Vertex8& vertex, Float8 choice, Point8 point, Float8 pick);

}  // namespace smear
