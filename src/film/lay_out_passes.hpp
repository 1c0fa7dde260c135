#pragma once

#include "integrator/pass_layout.hpp"
#include "scene/scene.hpp"

namespace smear {

/// Light groups and AOVs are in the order of their names.
PassLayout lay_out_passes(const Scene& scene, const Passes& passes);

}  // namespace smear
