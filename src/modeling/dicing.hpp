#pragma once

#include "modeling/limit_surface.hpp"
#include "modeling/subdivider.hpp"

namespace smear {

/// Where a limit surface is cut into triangles.
///
/// An edge of a triangle is halved or not by its two ends alone, so neighbours always agree, and no crack opens. Every
/// point is on a fixed grid of halvings, so finer dicing only adds points, and the surface does not swim.
struct Dicing {
    struct Face {
        std::vector<FacePoint> points;
        std::vector<Corners> triangles;
    };

    /// For each edge of the cage, the places between its ends, ascending, out of twice `FacePoint::side`.
    std::vector<std::vector<std::uint32_t>> edges;
    std::vector<Face> faces;

    /// Throws `InputError`, before it takes the memory, if the triangles would not fit.
    Dicing(const LimitSurface& surface, std::span<const Vec3f> positions, int level, const EdgeTarget& target);
};

struct EdgePlace {
    int edge;
    std::uint32_t place;
};

/// For a point whose `s` or `t` is 0, but not both.
EdgePlace edge_place_of(const LimitSurface& surface, int face, FacePoint point);

}  // namespace smear
