#pragma once

#include <memory>

#include "media/cells.hpp"

#include "math/wide.hpp"

namespace smear {

/// A sparse scalar grid with trilinear interpolation. Each non-constant cell has a brick of 9x9x9 voxels, which
/// includes those shared with its neighbours, so a look-up needs only one indirection.
class BrickGrid {
public:
    BrickGrid() = default;
    /// One channel of a grid that `check_grid` has passed.
    BrickGrid(const RawGrid& raw, int channel);

    /// The minimum and maximum of each cell, for minorants and majorants. Outside these cells the value is the
    /// background.
    [[nodiscard]] const Cells<ValueRange>& ranges() const { return ranges_; }
    [[nodiscard]] float background() const { return background_; }

    /// `point` is in voxels.
    [[nodiscard]] float at(const Vec3f& point) const {
        const Vec3f own = point - box_.low;
        if (!(own.x >= 0 && own.y >= 0 && own.z >= 0 && min_of(box_.size() - own) > 0)) return background_;
        const Vec3<unsigned> voxel = own.as<int>().as<unsigned>();
        const std::size_t cell = ranges_.index_of((voxel / cell_side).as<int>());
        if (bricks_[cell] == no_brick) return ranges_.items[cell].low;
        const float* corner = &values_[std::size_t{bricks_[cell]} * brick_values + voxel.x % cell_side * x_step +
                                       voxel.y % cell_side * y_step + voxel.z % cell_side];
        const Vec3f share = own - voxel.as<float>();
        const auto mix = [](float a, float b, float s) { return a + (b - a) * s; };
        const auto on_face = [&](const float* face) {
            return mix(mix(face[0], face[1], share.z), mix(face[y_step], face[y_step + 1], share.z), share.y);
        };
        return mix(on_face(corner), on_face(corner + x_step), share.x);
    }

    /// The same at eight points.
    [[nodiscard]] Float8 at(const Vec3x8& points) const;

private:
    static constexpr std::size_t y_step = cell_side + 1, x_step = y_step * y_step, brick_values = x_step * y_step;
    static constexpr std::uint32_t no_brick = ~0U;

    float background_ = 0;
    Box3f box_;
    Cells<ValueRange> ranges_;
    std::vector<std::uint32_t> bricks_;
    std::vector<float> values_;
};

/// Throws an `InputError` with the cause if the grid is malformed, passes a limit or has a number that is not finite.
void check_grid(const RawGrid& raw);
/// Checks only the limits on the bounding box of the grid's blocks.
void check_grid_spread(const RawGrid& raw);

/// Dilates the ranges, so that each bounds all points within `reach` voxels of its cell.
Cells<ValueRange> widened(const Cells<ValueRange>& ranges, const Vec3f& reach, float background);

}  // namespace smear
