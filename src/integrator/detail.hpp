#pragma once

#include "integrator/surfaces.hpp"

namespace smear {

/// Applies vertex normals, textures and vertex colours to the `active` lanes that have them.
void add_detail(const Frame& frame, Float8 time, Mask8 active, Surface8& surface);

}  // namespace smear
