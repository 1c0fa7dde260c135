#pragma once

#include <functional>

#include "media/raw_grid.hpp"

namespace smear {

/// Extrapolates velocities into the empty voxels that smoke passes through within `seconds` of the grid's time.
///
/// Semi-Lagrangian advection reads the velocity where the smoke arrives (Kim and Ko 2007), and a file often has none
/// there. So each boundary velocity is swept along its own direction, which leaves other smoke beside that path alone.
/// A voxel is empty if it has the background value and `is_occupied` is false for it. The values are in density voxels
/// per second, which `voxels_from_values` converts to the velocity grid's voxels.
void extrapolate_velocity(RawGrid& velocity, const Affine& voxels_from_values, double seconds,
                          const std::function<bool(const Vec3i&)>& is_occupied);

}  // namespace smear
