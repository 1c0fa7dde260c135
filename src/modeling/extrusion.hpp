#pragma once

#include "geometry/polygon_sweep.hpp"

namespace smear {

using Outlines = std::vector<std::vector<Flat>>;

/// The region that the outlines of each of `rows` wind around, in the XY plane and facing +Z. Rows are filled apart.
///
/// It is `depth` thick, about Z = 0. A rounded rim of the radius `bevel` adds to that on all sides. With either, it is
/// closed. Its UVs run from 0 to 1 over the bounds of the outlines. Throws `InputError`.
Mesh extrude(std::span<const Outlines> rows, double depth, double bevel);

}  // namespace smear
