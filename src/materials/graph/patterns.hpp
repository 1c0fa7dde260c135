#pragma once

// The operations of a shader graph that make patterns from hashes. They give what Blender's do at the same place.
// Those with `dimensions` take that many coordinates, as their first operands.

#include "materials/graph/columns.hpp"

namespace smear {

/// A number in [0, 1] from the bits of 1 to 4 coordinates.
void run_hash(const Columns& columns);

/// A number in [0, 1] from the row and the column of a brick.
void run_brick_hash(const Columns& columns);

/// One octave of Perlin's gradient noise (2002), in about [-1, 1]. In 3D, the second result has the bits that chose the
/// cell's gradients. If `kind` is 1, the further operands are the coordinates of a point nearby, and that result for
/// it.
void run_perlin(const Columns& columns);

enum class VoronoiFeature : std::uint8_t { f1, f2, smooth_f1, distance_to_edge, n_sphere_radius };
enum class VoronoiMetric : std::uint8_t { euclidean, manhattan, chebychev, minkowski };

/// One octave of cellular noise (Worley 1996), with a `VoronoiFeature` as its `kind`. After four coordinates come the
/// smoothness, the exponent and the randomness. The results are a distance, a colour and four coordinates.
void run_voronoi(const Columns& columns);

/// The phasor of Gabor noise (Lagae et al. 2009; Tavernier et al. 2019), in 2 or 3 dimensions. After three coordinates
/// come the frequency, the isotropy, and the azimuth and the inclination of the waves.
void run_gabor(const Columns& columns);

}  // namespace smear
