#pragma once

#include <span>

#include "geometry/mesh.hpp"

namespace smear {

using Flat = Vec2<double>;

/// Twice the area of a triangle, and negative if it runs clockwise.
inline double turn_of(const Flat& a, const Flat& b, const Flat& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Triangulates a counter-clockwise outline by plane sweep, in time n log n. It may touch itself, as one that reaches a
/// hole by a bridge does. If it cannot be covered because it crosses itself, this adds nothing and returns false.
bool triangulate_by_sweep(std::span<const Flat> outline, std::vector<Corners>& triangles);

/// The same for a region that is on the left of each of several outlines, which do not cross. The triangles' corners
/// count through all of them.
bool triangulate_by_sweep(std::span<const std::vector<Flat>> outlines, std::vector<Corners>& triangles);

}  // namespace smear
