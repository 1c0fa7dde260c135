#pragma once

#include <string>

namespace smear {

inline constexpr int most_subdivision_level = 16;

/// How a mesh is subdivided.
struct Subdivision {
    /// Each edge is halved this many times, or at most this many if one of the two lengths is above 0.
    int level = 1;
    /// The length to aim at: in pixels, where the camera comes nearest, or else in the mesh's own units.
    double edge_pixels = 0;
    double edge_length = 0;
    /// Otherwise it is Catmull-Clark.
    bool is_linear = false;
    /// A point that has only one face stays where it is.
    bool keeps_corners = true;
    /// Edges whose faces turn by more degrees than this are sharp.
    double crease_angle = 180;
    /// Equal positions are one point, as they must be where a format splits them at every seam.
    bool welds = false;
    /// Where it was asked for, to start a message with.
    std::string place;
};

}  // namespace smear
