#pragma once

#include "materials/layering.hpp"

namespace smear {

/// As `add_closures`, for lanes whose materials are `MaterialRow::extended`.
void add_extended_closures(const BsdfParams8& params, const LocalView8& local, Mask8 active,
                           ExtendedClosures& closures);

/// The `straight_transmittance` of such lanes, which must be `thin` or `clear`.
Rgb8 extended_transmittance(const BsdfParams8& params, const LocalView8& local, Mask8 active);

}  // namespace smear
