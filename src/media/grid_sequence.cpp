#include "media/grid_sequence.hpp"

namespace smear {
namespace {

/// A grid whose time span is shorter than this many seconds is selected only by rounding, and is not loaded.
constexpr double least_showing = 1e-9;

/// The greatest distance from any time in `lags` to the nearest multiple of `period`.
double most_from_multiple(TimeSpan lags, double period) {
    const double start = std::remainder(lags.start, period);
    return min(max(abs(start), abs(start + lags.duration())), period / 2);
}

}  // namespace

GridSequence::GridSequence(std::vector<double> times, double period, RecentFiles<DensityGrid>::Load load,
                           std::vector<std::uint64_t> digests, bool is_centered)
    : times_(std::move(times)), period_(period), digests_(std::move(digests)), grids_(std::move(load), 1) {
    for (std::size_t number = 0; number < times_.size() && bounds_.empty(); ++number) {
        bounds_ = grids_[number]->bounds();
        flows_ = max_of(grids_[number]->fastest()) > 0;
    }
    if (bounds_.empty()) bounds_ = {{}, {}};
    if (is_centered) center_ = bounds_.center();
}

double GridSequence::longest_lag(const std::vector<double>& times, double period) {
    double gap = period;
    for (std::size_t number = 1; number < times.size(); ++number) gap = max(gap, times[number] - times[number - 1]);
    return gap / 2;
}

GridSequence::Showing GridSequence::show(std::size_t number, TimeSpan during, TimeSpan shutter) const {
    const std::shared_ptr<const DensityGrid> grid = grids_[number];
    const double time = times_[number];
    const TimeSpan lags = during.shifted(-time), inside{times_.front() - time, times_.back() - time};
    double most_lag = 0;
    if (max_of(grid->fastest()) > 0) {
        if (lags.start < inside.start || lags.end > inside.end) most_lag = most_from_multiple(lags, period_);
        for (const double lag : {lags.start, lags.end})
            most_lag = max(most_lag, abs(std::clamp(lag, inside.start, inside.end)));
        most_lag = min(most_lag, max_advection_voxels / max_of(grid->fastest()));
    }
    std::shared_ptr<const Cells<ValueRange>> ranges(grid, &grid->ranges());
    if (most_lag > 0)
        ranges = std::make_shared<const Cells<ValueRange>>(
            widened(*ranges, grid->fastest() * static_cast<float>(most_lag), grid->background()));

    Affine centered_from_index = grid->own_from_index();
    centered_from_index.translation -= center_;
    Box3f box, all = ranges->box();
    if (!grid->box_of_others().empty())
        all.grow(grid->box_of_others().padded(max_of(grid->fastest()) * static_cast<float>(most_lag)));
    for (int corner = 0; corner < 8; ++corner)
        box.grow(centered_from_index.apply(all.corner(corner).as<double>()).as<float>());
    return {.until = during.end < shutter.end ? static_cast<float>((during.end - shutter.start) / shutter.duration())
                                              : infinity_f,
            .grid = grid,
            .ranges = ranges,
            .index_from_centered = FloatMap(centered_from_index.inverse()),
            .box = box,
            .shutter = shutter.shifted(-time),
            .inside = inside,
            .period = period_,
            .most_lag = static_cast<float>(most_lag)};
}

std::vector<std::pair<std::size_t, TimeSpan>> GridSequence::turns_within(TimeSpan shutter) const {
    std::vector<std::pair<std::size_t, TimeSpan>> turns;
    for (auto [number, start] = std::pair(std::size_t{0}, shutter.start);; ++number) {
        const double end = number + 1 < times_.size() ? (times_[number] + times_[number + 1]) / 2 : infinity;
        if (end <= start + least_showing) continue;
        const bool is_last = end >= shutter.end - least_showing;
        turns.emplace_back(number, TimeSpan{start, is_last ? shutter.end : end});
        if (is_last) return turns;
        start = end;
    }
}

std::vector<GridSequence::Showing> GridSequence::showings_within(TimeSpan shutter) const {
    std::vector<Showing> showings;
    for (const auto& [number, during] : turns_within(shutter)) showings.push_back(show(number, during, shutter));
    return showings;
}

std::vector<std::uint64_t> GridSequence::digests_within(TimeSpan shutter) const {
    std::vector<std::uint64_t> digests;
    for (const auto& [number, during] : turns_within(shutter)) {
        if (number < digests_.size()) digests.push_back(digests_[number]);
    }
    return digests;
}

}  // namespace smear
