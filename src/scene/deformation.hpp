#pragma once

#include <vector>

#include "animation/delay.hpp"
#include "animation/drive.hpp"
#include "math/affine.hpp"
#include "scene/rig.hpp"

namespace smear {

struct Joint {
    NodeId node = 0;
    /// The inverse of its bind matrix. It takes a mesh's `origin` plus a position.
    Affine joint_from_mesh;
};

/// What changes the shape of one object's mesh. Morphs come before the skin.
struct Deformation {
    /// Those that the mesh's influences count. If there are any, they place the mesh, and the object's own node only
    /// says whether it is present.
    std::vector<Joint> joints;
    /// One for each of the mesh's morphs.
    std::vector<Drive> weights;
    /// Seconds by which it runs late.
    double delay = 0;

    [[nodiscard]] double weight_at(std::size_t morph, double time) const {
        return delayed(weights[morph], delay).at(time).x;
    }
};

}  // namespace smear
