#pragma once

#include "scene/scene.hpp"

namespace smear {

/// What is built once for a whole run: the BVH of each mesh, the still geometry and the sky's tables.
class Stage {
public:
    /// `scene` must outlive the stage.
    explicit Stage(const Scene& scene);

    [[nodiscard]] const Scene& scene() const;
};

}  // namespace smear
