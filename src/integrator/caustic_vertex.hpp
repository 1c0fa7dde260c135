#pragma once

// Photons carry the light that goes from a bright lamp or a sun, by one or more sharp scatterings, to a broad one.
// Paths from the camera leave out just that light. Both sides tell the scatterings apart by this one class.

#include "guiding/photon_map.hpp"
#include "integrator/surfaces.hpp"
#include "materials/bsdf.hpp"

namespace smear {

constexpr bool sends_photons(LightSource source) {
    return source != LightSource::environment_map && source != LightSource::portals;
}

/// The parts that eight hits can play in caustics.
struct CausticVertex8 {
    /// The highest GGX alpha of a sharp lobe.
    static constexpr float sharpest_broad_alpha = 0.011F;
    /// A scattering is broad if its pdf is below this.
    static constexpr float least_narrow_pdf = 3;

    /// Their delta lobes are sharp scatterings. So are all lobes of those that are `sharp`.
    Mask8 casts{};
    Mask8 sharp{};
    /// They gather photons.
    Mask8 receives{};

    CausticVertex8() = default;
    CausticVertex8(const RenderSettings& settings, const SurfaceInteraction8& surface, const Bsdf8& bsdf, Mask8 active);

    SMEAR_INLINE Mask8 is_sharp(const BsdfSample& bounce) const {
        return sharp | (casts & ~is_finite(bounce.pdf) & ~equal(bounce.kind, LobeKind::volume));
    }
    SMEAR_INLINE Mask8 is_broad(Float8 pdf) const { return receives & (pdf < least_narrow_pdf); }
};

/// Eight hits, each carried by its object's motion to the middle of its slice of the shutter.
SlicePoints8 at_slice_times(const Frame& frame, const SurfaceInteraction8& surface, Float8 time, std::uint32_t slices);

struct Vertex8;
struct Wavefront;

/// Adds the light of the photons near the vertices that take light samples. `pick` is a random number.
void gather_photons(Wavefront& wavefront, const Vertex8& vertex, const CausticVertex8& parts, Float8 pick);

}  // namespace smear
