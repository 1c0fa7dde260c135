#pragma once

#include "base/recent_files.hpp"
#include "math/time_span.hpp"
#include "media/density_grid.hpp"

namespace smear {

/// A time series of grids, of which the nearest in time is rendered. It is thread-safe.
class GridSequence {
public:
    /// `times` must ascend. Before the first and after the last, the end grid repeats every `period` seconds, which may
    /// be infinite. `digests` are the hashes of the grids' files, if they have any.
    GridSequence(std::vector<double> times, double period, RecentFiles<DensityGrid>::Load load,
                 std::vector<std::uint64_t> digests = {}, bool is_centered = true);

    /// The longest time, in seconds, for which any grid of such a sequence is advected.
    [[nodiscard]] static double longest_lag(const std::vector<double>& times, double period);

    /// The bounds of the first grid that is not empty, in the files' space.
    [[nodiscard]] const Box3d& bounds() const { return bounds_; }
    /// The point of that space which is put at the origin.
    [[nodiscard]] const Vec3d& center() const { return center_; }
    [[nodiscard]] bool varies() const { return flows_ || times_.size() > 1; }

    /// One grid, and the part of the shutter interval in which it is used.
    struct Showing {
        /// The fraction of the shutter at which the next takes over.
        float until;
        std::shared_ptr<const DensityGrid> grid;
        /// The range of density in each cell, dilated so that it is valid throughout that time.
        std::shared_ptr<const Cells<ValueRange>> ranges;
        /// From the space whose origin is the sequence's `center`.
        FloatMap index_from_centered;
        /// The bounds of `ranges`, and of any other grids, in that centred space.
        Box3f box;

        /// The shutter interval, and the span of the whole sequence, in seconds from the grid's own time.
        TimeSpan shutter;
        TimeSpan inside;
        double period;
        float most_lag;

        /// The `lag` for `DensityGrid::at`, at a fraction of the shutter interval.
        [[nodiscard]] float lag_at(float time) const {
            if (most_lag == 0) return 0;
            const double lag = shutter.at(time);
            return std::clamp(
                static_cast<float>(lag >= inside.start && lag <= inside.end ? lag : std::remainder(lag, period)),
                -most_lag, most_lag);
        }
    };
    /// The grids used in the shutter interval, in time order. There is at least one.
    [[nodiscard]] std::vector<Showing> showings_within(TimeSpan shutter) const;
    /// The digests of those grids' files. It loads no grid.
    [[nodiscard]] std::vector<std::uint64_t> digests_within(TimeSpan shutter) const;

private:
    /// The index and time span of each grid that is used.
    [[nodiscard]] std::vector<std::pair<std::size_t, TimeSpan>> turns_within(TimeSpan shutter) const;
    [[nodiscard]] Showing show(std::size_t number, TimeSpan during, TimeSpan shutter) const;

    std::vector<double> times_;
    double period_;
    std::vector<std::uint64_t> digests_;
    Box3d bounds_;
    Vec3d center_;
    bool flows_ = false;
    RecentFiles<DensityGrid> grids_;
};

}  // namespace smear
