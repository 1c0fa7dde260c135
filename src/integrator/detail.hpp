#pragma once

#include "integrator/surfaces.hpp"

namespace smear {

/// Starts to fetch the texels of the commonest maps, for those of the hits from `first` on.
void prefetch_maps(const Frame& frame, const SurfaceBatch& surfaces, std::size_t first, Mask8 active);

/// Applies vertex normals, textures and vertex colours to the `active` lanes that have them.
void add_detail(const Frame& frame, Float8 time, Mask8 active, Surface8& surface);

}  // namespace smear
