#pragma once

#include <functional>

#include "media/raw_grid.hpp"

namespace smear {

/// Gives velocities to the empty voxels that smoke passes through within `seconds`, before or after the grid's time.
///
/// Semi-Lagrangian advection reads the velocity where the smoke arrives (Kim and Ko 2007), and a file often has none
/// there. So each velocity at the rim is carried along its own path, which leaves other smoke beside that path alone.
/// A voxel is empty if it has the background value and `is_occupied` is false for it. The values are in the density's
/// voxels a second, which `voxels_from_values` takes to the grid's own.
void extrapolate_velocity(RawGrid& velocity, const Affine& voxels_from_values, double seconds,
                          const std::function<bool(const Vec3i&)>& is_occupied);

}  // namespace smear
