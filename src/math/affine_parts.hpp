#pragma once

#include "math/affine.hpp"

namespace smear {

/// At least the largest factor by which the map lengthens a vector, and exactly that if it has no shear.
double greatest_stretch(const Affine& map);

/// At least the ratio of its greatest stretch to its least, which is also the most that it widens an angle by.
/// Infinite if it flattens space.
double distortion(const Affine& map);

/// The pose with the map's origin, the lengths of its axes, the direction of its Z axis, and the plane of its Y and Z.
/// A mirror shows as a negative X scale.
Pose without_shear(const Affine& map);

}  // namespace smear
