#pragma once

#include "compile/stage.hpp"

namespace smear {

/// A stage compiled for one shutter: flat and immutable. Times in it are fractions of `shutter.span()`.
class Frame {
public:
    /// `stage` must outlive the frame. `paths` is about how many will be traced, which changes no hit.
    Frame(const Stage& stage, const Shutter& shutter, double paths = 1e7);
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;

    [[nodiscard]] const Stage& stage() const { return stage_; }
    [[nodiscard]] const Shutter& shutter() const { return shutter_; }
    [[nodiscard]] const World& world() const { return world_; }
    /// Its poses are those of `CameraMover`.
    [[nodiscard]] const PosePath& camera() const { return camera_; }
    [[nodiscard]] const LightTree& light_tree() const {
        return stage_.lamps().still_tree ? *stage_.lamps().still_tree : light_tree_;
    }

private:
    const Stage& stage_;
    Shutter shutter_;
    World world_;
    CameraMover camera_mover_;
    PosePath camera_;
    LightTree light_tree_;
};

}  // namespace smear
