#pragma once

// What scattering does beyond plain path tracing, in a frame that has `Guidance`.

#include "integrator/caustic_vertex.hpp"
#include "integrator/vertex.hpp"

namespace smear {

/// What a vertex knows beyond its own surface.
struct GuidedVertex8 {
    std::optional<Advice8> advice;
    CausticVertex8 parts;
    /// Photons are aimed at these lanes, which follow a vertex that could gather them.
    Mask8 aimed_at{};
    /// For a pilot's log.
    Float8 light_before = 0.0F;

    /// The flags about photons for the rays that leave `path`'s vertices by `bounce`.
    SMEAR_INLINE Uint8 photon_flags(const PathState8& path, const BsdfSample& bounce) const {
        const Mask8 sharp = parts.is_sharp(bounce);
        return (bits_of(parts.is_broad(bounce.pdf) | (sharp & path.has(PathFlags::after_gathering))) &
                PathFlags::after_gathering) |
               (bits_of(sharp & aimed_at) & PathFlags::left_to_photons);
    }
};

/// Gathers photons, and decides which lanes of `vertex` take light samples.
GuidedVertex8 guide_vertices(Wavefront& wavefront, Vertex8& vertex, Mask8 active);

/// What a path that leaves by `bounce` is worth to the roulette, by the field's advice.
Float8 advised_worth(const Wavefront& wavefront, const Vertex8& vertex, const Advice8& advice,
                     const BsdfSample& bounce);

void log_vertices(const Wavefront& wavefront, const Vertex8& vertex, const GuidedVertex8& known,
                  const GuidedSample& bounce, Float8 chance, Mask8 goes_on, Mask8 active);

}  // namespace smear
