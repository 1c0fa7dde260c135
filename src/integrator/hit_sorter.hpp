#pragma once

#include "integrator/wavefront.hpp"

namespace smear {

/// Sorts the first `count` paths, with their hits, so that those which are shaded alike share vectors. A vector pays
/// for every lobe, texture and kind of shape that any of its lanes has. The hits must be identified, and not yet
/// fetched.
void sort_by_shading(Wavefront& wavefront, SurfaceBatch& surfaces, std::size_t count);

}  // namespace smear
