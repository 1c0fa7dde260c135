#pragma once

#include "lights/environment.hpp"
#include "lights/sun_disc.hpp"
#include "materials/graph/evaluator.hpp"

namespace smear {

/// The points at which an environment's graph gives the radiance from eight directions.
SMEAR_INLINE GraphPoints8 sky_points(const Vec3x8& direction, Float8 time) {
    return {.incoming = -direction, .time = time};
}

/// Whether a survey of it holds for one frame only.
inline bool changes_with_frames(const Program& dome) { return dome.varies || dome.reads(SourceKind::camera_matrix); }

/// A latitude-longitude picture of the graph at mid-shutter, with +Y up, for importance sampling. It is a little
/// blurred, and nowhere black.
Bitmap survey_environment(const BoundProgram& dome, const GraphScene& scene);

/// A uniform disc with the irradiance that a sky's sun has at mid-shutter.
SunDisc survey_sun(const EnvironmentGraph::Sun& sun, const GraphScene& scene, TimeSpan shutter);

}  // namespace smear
