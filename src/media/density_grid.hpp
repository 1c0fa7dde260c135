#pragma once

#include <optional>

#include "math/wide.hpp"
#include "media/brick_grid.hpp"

namespace smear {

/// An affine map in floats.
struct FloatMap {
    Basis<float> axes;
    Vec3f translation;

    explicit FloatMap(const Affine& map)
        : axes{map.columns[0].as<float>(), map.columns[1].as<float>(), map.columns[2].as<float>()},
          translation(map.translation.as<float>()) {}

    [[nodiscard]] Vec3f apply(const Vec3f& point) const { return axes.to_world(point) + translation; }
};

/// Nothing flows farther from its place in the file than this many voxels, so that the bounds stay of a modest size.
inline constexpr double farthest_flow = 256;

/// The density of one file, and how it flows. Points are in the voxels of the density.
class DensityGrid {
public:
    /// `velocity` is in the file's units for each second, once it is multiplied by `velocity_scale`. The
    /// smoke is followed for up to `most_lag` seconds either way.
    DensityGrid(RawGrid density, std::optional<RawGrid> velocity, double velocity_scale, double most_lag = infinity);

    [[nodiscard]] const Affine& own_from_index() const { return own_from_index_; }
    /// Of the voxels in use, in the file's space.
    [[nodiscard]] const Box3d& bounds() const { return bounds_; }
    /// The same in voxels.
    [[nodiscard]] const Box3f& used() const { return used_; }
    [[nodiscard]] float background() const { return density_.background(); }
    [[nodiscard]] const Cells<ValueRange>& ranges() const { return density_.ranges(); }
    /// Along each axis, in voxels a second.
    [[nodiscard]] const Vec3f& fastest() const { return fastest_; }

    /// `lag` seconds after the file's time, when what is at a point has come along the velocity there.
    [[nodiscard]] float at(const Vec3f& point, float lag) const {
        if (lag == 0) return density_.at(point);
        const Vec3f there = velocity_from_index_.apply(point);
        return density_.at(point - Vec3f{velocity_[0].at(there), velocity_[1].at(there), velocity_[2].at(there)} * lag);
    }

private:
    Affine own_from_index_;
    Box3d bounds_;
    Box3f used_;
    BrickGrid density_;
    std::array<BrickGrid, 3> velocity_;
    FloatMap velocity_from_index_{Affine{}};
    Vec3f fastest_;
};

}  // namespace smear
