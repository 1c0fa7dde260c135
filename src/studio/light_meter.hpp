#pragma once

#include "scene/scene.hpp"

namespace smear {

/// What a few tiny renders of a scene show of its objects.
struct Metering {
    /// The exposure, in stops, that brings the lit ones to a middle tone without burning out the brighter ones. It is 0
    /// if none is lit.
    double stops = 0;
    /// For each frame that shows any, the radiance that three quarters of them lie below, and the highest.
    std::vector<float> upper_quartiles;
    float brightest = 0;
};

Metering meter_light(const Scene& scene);

}  // namespace smear
