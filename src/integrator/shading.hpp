#pragma once

#include "integrator/surfaces.hpp"
#include "materials/shader.hpp"

namespace smear {

/// What materials read of those hits, but for their footprints.
ShadingPoints8 shading_points(const Frame& frame, const SurfaceInteraction8& surface, Mask8 lanes);

/// The emission or the opacity at the `active` hits, and 1 at the others. These are read at points, whatever a ray's
/// cone, so that a light sample and a shadow ray find the same.
Rgb8 evaluate_materials(const Frame& frame, ShaderOutput output, const SurfaceInteraction8& surface, Float8 time,
                        Mask8 active);

/// Starts to fetch the texels of the commonest maps, for those of the hits from `first` on.
void prefetch_maps(const Frame& frame, const SurfaceBatch& surfaces, std::size_t first, Mask8 active);

/// Applies vertex normals, textures and vertex colours to the `active` lanes that have them.
void evaluate_surface(const Frame& frame, Float8 time, Mask8 active, SurfaceInteraction8& surface);

}  // namespace smear
