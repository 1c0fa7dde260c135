#pragma once

#include <optional>
#include <span>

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
    SMEAR_INLINE Vec3x8 apply(const Vec3x8& points) const {
        return Basis8{broadcast(axes.tangent), broadcast(axes.bitangent), broadcast(axes.normal)}.to_world(points) +
               broadcast(translation);
    }
};

/// The limit on advection distance, in voxels, which keeps the dilated majorant grid to a modest size.
inline constexpr double max_advection_voxels = 256;

/// The density grid of one file, with its velocity field for motion blur and any other grids that a graph reads.
/// Points are in the density's index space.
class DensityGrid {
public:
    /// `velocity` times `velocity_scale` is in the file's units per second. The density is advected for up to
    /// `most_lag` seconds, forward or backward.
    DensityGrid(RawGrid density, std::optional<RawGrid> velocity, double velocity_scale, double most_lag = infinity,
                std::span<const RawGrid> others = {});

    [[nodiscard]] const Affine& own_from_index() const { return own_from_index_; }
    /// The bounds of the active voxels, in the file's space.
    [[nodiscard]] const Box3d& bounds() const { return bounds_; }
    /// The same bounds in index space.
    [[nodiscard]] const Box3f& used() const { return used_; }
    [[nodiscard]] float background() const { return density_.background(); }
    [[nodiscard]] const Cells<ValueRange>& ranges() const { return density_.ranges(); }
    /// The maximum speed along each axis, in voxels per second.
    [[nodiscard]] const Vec3f& fastest() const { return fastest_; }

    /// The bounds of what is not background in any of the other grids.
    [[nodiscard]] const Box3f& box_of_others() const { return box_of_others_; }

    /// Where what is at a point was at the file's time, `lag` seconds earlier, by one semi-Lagrangian step.
    [[nodiscard]] Vec3f upstream(const Vec3f& point, float lag) const {
        if (lag == 0) return point;
        const Vec3f there = velocity_from_index_.apply(point);
        return point - Vec3f{velocity_[0].at(there), velocity_[1].at(there), velocity_[2].at(there)} * lag;
    }
    [[nodiscard]] float at(const Vec3f& point, float lag) const { return density_.at(upstream(point, lag)); }

    /// The same at eight points.
    [[nodiscard]] Vec3x8 upstream(const Vec3x8& points, float lag) const;
    /// The grid of that name at the file's time, if there is one. A grid of numbers is grey.
    [[nodiscard]] std::optional<Vec3x8> read(std::string_view name, const Vec3x8& points) const;

private:
    struct Other {
        std::string name;
        FloatMap from_index;
        /// One or three.
        std::vector<BrickGrid> channels;
    };

    std::string name_;
    std::vector<Other> others_;
    Box3f box_of_others_;
    Affine own_from_index_;
    Box3d bounds_;
    Box3f used_;
    BrickGrid density_;
    std::array<BrickGrid, 3> velocity_;
    FloatMap velocity_from_index_{Affine{}};
    Vec3f fastest_;
};

}  // namespace smear
