#pragma once

#include "materials/bsdf_params.hpp"
#include "materials/closures.hpp"

namespace smear {

/// How eight surfaces are seen: the frame of their lobes, and the viewer in that frame.
struct LocalView8 {
    const ShadingFrame8& facing;
    const Basis8& frame;
    const Vec3x8& view;
};

/// Adds the closures of each kind of material. From the top, a principled surface has a clearcoat, a sheen and a base,
/// and each gets what those above it do not reflect toward the viewer. The other kinds are its simple cases.
void add_closures(const BsdfParams8& params, const LocalView8& local, Mask8 active, Closures& closures);

/// The share of light that goes straight through a face, at that cosine to its normal, and 0 for one that is neither
/// thin nor clear. For a sheer one it is all that its lobes leave out. For a clear one it stands in for what the lobes
/// transmit, from either side: two parallel faces of a solid pass what a pane does.
Rgb8 straight_transmittance(const BsdfParams8& params, Float8 cosine);

}  // namespace smear
