#pragma once

#include "base/recent_files.hpp"
#include "math/time_span.hpp"
#include "media/density_grid.hpp"

namespace smear {

/// A grid for each of a list of times, of which the nearest shows. Safe to share among threads.
class GridSequence {
public:
    /// `times` ascend. Before the first and after the last, a grid stands anew every `period` seconds, which may be
    /// infinite. `digests` are those of the grids' files, if they have any.
    GridSequence(std::vector<double> times, double period, RecentFiles<DensityGrid>::Load load,
                 std::vector<std::uint64_t> digests = {});

    /// The most seconds that any grid of such a sequence is shown away from its own time.
    [[nodiscard]] static double longest_lag(const std::vector<double>& times, double period);

    /// Of the first that is not empty, in the files' space.
    [[nodiscard]] const Box3d& bounds() const { return bounds_; }
    [[nodiscard]] bool varies() const { return flows_ || times_.size() > 1; }

    /// One grid over a part of a shutter.
    struct Showing {
        /// The fraction of the shutter at which the next takes over.
        float until;
        std::shared_ptr<const DensityGrid> grid;
        /// Holds at every time of it.
        std::shared_ptr<const Cells<ValueRange>> ranges;
        /// From the space whose origin is the centre of the sequence's `bounds`.
        FloatMap index_from_centered;
        /// Those ranges' box in that space.
        Box3f box;

        /// The shutter in seconds from the grid's own time, and the part of that which is within the sequence.
        TimeSpan shutter;
        TimeSpan inside;
        double period;
        float most_lag;

        /// For `DensityGrid::at`, at a fraction of the shutter.
        [[nodiscard]] float lag_at(float time) const {
            if (most_lag == 0) return 0;
            const double lag = shutter.at(time);
            return std::clamp(
                static_cast<float>(lag >= inside.start && lag <= inside.end ? lag : std::remainder(lag, period)),
                -most_lag, most_lag);
        }
    };
    /// In order. There is at least one.
    [[nodiscard]] std::vector<Showing> showings_within(TimeSpan shutter) const;
    /// Of the files that those show. It loads none.
    [[nodiscard]] std::vector<std::uint64_t> digests_within(TimeSpan shutter) const;

private:
    /// The number of each grid that shows, and when.
    [[nodiscard]] std::vector<std::pair<std::size_t, TimeSpan>> turns_within(TimeSpan shutter) const;
    [[nodiscard]] Showing show(std::size_t number, TimeSpan during, TimeSpan shutter) const;

    std::vector<double> times_;
    double period_;
    std::vector<std::uint64_t> digests_;
    Box3d bounds_;
    bool flows_ = false;
    RecentFiles<DensityGrid> grids_;
};

}  // namespace smear
