#pragma once

#include "guiding/photon_map.hpp"
#include "integrator/surfaces.hpp"

namespace smear {

struct Wavefront;

/// Consecutive photons from one source of light, through one box.
///
/// A photon is a light sample that is taken at a random point of the box, and followed the other way. So every light
/// sends photons just as it lights surfaces. One counts if it first meets a surface within the box.
struct PhotonBeam {
    Box3f box;
    /// An index into `Lights::sources`.
    std::uint32_t source = 0;
    std::uint32_t seed = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    /// The share of the source's light through the box that each photon carries.
    float share = 0;
    /// A lamp of less radiance sends none.
    float dimmest = 0;
};

/// At most `batch_capacity` photons.
struct PhotonJob {
    std::span<const PhotonBeam> beams;
    const PixelFootprint& footprint;
    /// The photons are appended to this, and the indices of their beams to `beams_landed` unless that is null.
    std::vector<LandedPhoton>& landed;
    std::vector<std::uint32_t>* beams_landed = nullptr;
    /// Boxes are ignored, and each photon lands where it first scatters sharply, if that is at its first hit.
    bool finds_casters = false;
};

/// `wavefront` has no samples, and `surfaces` is scratch space.
void trace_photons(Wavefront& wavefront, SurfaceBatch& surfaces, const PhotonJob& job);

}  // namespace smear
