#pragma once

#include "integrator/surfaces.hpp"
#include "materials/shader.hpp"

namespace smear {

class GraphStage;

/// Returns the material inputs at those hits, without ray footprints.
ShadingPoints8 shading_points(const Frame& frame, const SurfaceInteraction8& surface, Mask8 lanes);

/// Returns the emission or the opacity at the `active` hits, and 1 at the others. Only camera rays
/// have footprints, so that light samples, shadow rays and paths all see the same value. Graphs are left out.
Rgb8 evaluate_materials(const Frame& frame, ShaderOutput output, const SurfaceInteraction8& surface, Float8 time,
                        Mask8 active);

/// Prefetches the texels of the commonest maps for the `active` hits from `first` on.
void prefetch_maps(const Frame& frame, const SurfaceBatch& surfaces, std::size_t first, Mask8 active);

/// Applies vertex normals, graphs, textures and vertex colours to the `active` lanes that have them. `graphs` must have
/// evaluated their surfaces, and may be null if the frame has none. The extended parameters, if there are any, last
/// until this thread's next call.
void evaluate_surface(const Frame& frame, const GraphStage* graphs, Float8 time, Mask8 active,
                      SurfaceInteraction8& surface);

}  // namespace smear
