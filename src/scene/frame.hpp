#pragma once

#include "scene/stage.hpp"

namespace smear {

/// A stage compiled for one shutter: flat and immutable.
class Frame {
public:
    Frame(const Stage& stage, const Shutter& shutter);

    /// World-space boxes that between them hold all that moves during the shutter, for all of the shutter.
    [[nodiscard]] std::vector<Box3d> moving_bounds() const;
};

}  // namespace smear
