#pragma once

#include "math/affine.hpp"

namespace smear {

/// An upper bound on the largest singular value of the linear part. It is exact if the map has no shear.
double spectral_norm_bound(const Affine& map);

/// An upper bound on the condition number of the linear part, which also bounds the factor by which it widens an angle.
/// Infinite if the map is singular.
double distortion(const Affine& map);

/// Decomposes the map into translation, rotation and scale, dropping shear. The pose has the map's origin, the lengths
/// of its axes, the direction of its Z axis, and the plane of its Y and Z. A mirror shows as a negative X scale.
Pose without_shear(const Affine& map);

}  // namespace smear
