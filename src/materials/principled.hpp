#pragma once

#include "materials/bsdf_params.hpp"
#include "materials/closures.hpp"

#include "materials/layering.hpp"

namespace smear {

/// Adds the closures for each kind of material. A principled surface layers a clearcoat over a sheen over a base, by
/// albedo scaling: each gets what the directional albedos of those above it leave. The other kinds are special cases.
void add_closures(const BsdfParams8& params, const LocalView8& local, Mask8 active, Closures& closures);

/// The transmittance for a ray that passes straight through a face, at that cosine to its normal. It is 0 unless the
/// material is `thin` or `clear`. For a `sheer` sheet it is the transmission that the lobes omit. For a `clear` surface
/// it approximates what the lobes transmit, from either side: two parallel faces of a solid transmit as much as one
/// thin sheet.
Rgb8 straight_transmittance(const BsdfParams8& params, Float8 cosine);

}  // namespace smear
