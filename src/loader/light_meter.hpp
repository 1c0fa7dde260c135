#pragma once

#include "scene/scene.hpp"

namespace smear {

/// The exposure, in stops, that brings the lit objects of a few tiny renders to a middle tone without burning out the
/// brighter ones. It is 0 if none is lit.
double metered_stops(const Scene& scene);

}  // namespace smear
