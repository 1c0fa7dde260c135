#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "animation/animated_value.hpp"
#include "animation/delay.hpp"
#include "math/affine.hpp"
#include "scene/rig.hpp"

namespace smear {

class MeshSequence;

struct Joint {
    NodeId node = 0;
    /// The inverse bind matrix. It applies to a mesh's `origin` plus a position.
    Affine joint_from_mesh;
};

/// The deformation of one object's mesh. Morph targets are applied first, and then linear blend skinning.
struct Deformation {
    /// The joints that the mesh's influences index. If there are any, they alone place the mesh, and the object's own
    /// node only decides whether it is present.
    std::vector<Joint> joints;
    /// One weight for each of the mesh's morph targets.
    std::vector<AnimatedValue> weights;
    /// If set, it gives the mesh at each time, and there are no joints or weights. The object's own mesh is its first.
    std::shared_ptr<const MeshSequence> sequence;
    /// The time offset of the weights and the sequence, in seconds.
    double delay = 0;

    /// Whether the mesh changes its shape, or its joints move it.
    [[nodiscard]] bool varies(const Rig& rig) const {
        return sequence ||
               std::ranges::any_of(joints, [&](const Joint& joint) { return rig.is_animated(joint.node); }) ||
               std::ranges::any_of(weights, [](const AnimatedValue& weight) { return weight.motion != nullptr; });
    }
    [[nodiscard]] double weight_at(std::size_t morph, double time) const {
        return delayed(weights[morph], delay).at(time).x;
    }
};

}  // namespace smear
