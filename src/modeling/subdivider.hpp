#pragma once

#include <functional>
#include <memory>

#include "geometry/mesh.hpp"
#include "math/affine.hpp"
#include "modeling/subdivision_settings.hpp"

namespace smear {

/// How long the edges of a subdivided mesh should be.
struct EdgeTarget {
    /// To the space in which lengths are measured.
    Affine from_positions;
    /// At a point of that space. Without it, the level alone decides.
    std::function<float(const Vec3d&)> at;
};

/// Turns a mesh into triangles on its subdivision surface, with all its attributes, morphs and skin weights.
class Subdivider {
public:
    /// Throws `InputError` if the result would not fit in memory.
    Subdivider(const Mesh& mesh, const Subdivision& settings, const EdgeTarget& target = {});
    ~Subdivider();

    /// `pose` is that mesh, or one that differs only in its values. All results have the same triangles.
    [[nodiscard]] Mesh apply(const Mesh& pose) const;

    struct Plan;

private:
    std::unique_ptr<const Plan> plan_;
};

}  // namespace smear
