#pragma once

#include "accel/tlas.hpp"
#include "compile/origin.hpp"
#include "scene/scene.hpp"

namespace smear {

/// One run of an object's curves or points.
struct CurveGeometry {
    const Object* object = nullptr;
    std::shared_ptr<const Curves> curves;
    KeyTimes::Run run;
    /// Null if they vary, and so get a BVH for each shutter.
    std::shared_ptr<const CurveBvh> tree;
};

std::shared_ptr<const CurveBvh> bvh_at_rest(const std::shared_ptr<const Curves>& curves);

/// One for each geometry. Those with the same keys and delay share their BVH.
std::vector<PlacedCurves> place_curves(std::span<const CurveGeometry> geometries, const Rig& rig, const Origin& origin,
                                       TimeSpan shutter);

}  // namespace smear
