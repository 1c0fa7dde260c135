#pragma once

#include <memory>

#include "media/cells.hpp"

namespace smear {

/// One number at every point, mixed linearly between voxels. A cell that is not even has a brick of all the voxels that
/// it touches, so that a read takes one look in a table.
class BrickGrid {
public:
    BrickGrid() = default;
    /// One channel of a grid that `check_grid` has passed.
    BrickGrid(const RawGrid& raw, int channel);

    /// Bounds on the values within each cell. Beyond these cells they are the background.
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
/// Only the limits on the box that holds its blocks.
void check_grid_spread(const RawGrid& raw);

/// Bounds that hold for all points within `reach` voxels of each cell.
Cells<ValueRange> widened(const Cells<ValueRange>& ranges, const Vec3f& reach, float background);

}  // namespace smear
