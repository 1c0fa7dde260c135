#include "denoise/own_light.hpp"

#include "denoise/pyramid.hpp"

namespace smear {
namespace {

/// The temporal filter's own test covers the levels below this.
constexpr int finest_tested_level = 2;
/// Half of a region's change is undone at this many standard deviations.
constexpr float telling_deviations = 3;
/// The variance of a cell's sum, over the like sum of its pixels' variances.
constexpr float cell_variance_share = 0.3F;

Float4 magnitudes_of(Float4 values) { return values < 0 ? -values : values; }

/// The sums over a cell of the pyramid.
struct ChangeCell {
    Float4 changes{};
    Float4 magnitudes{};
    float variance = 0;

    ChangeCell operator*(float share) const { return {changes * share, magnitudes * share, variance * share}; }
    void operator+=(const ChangeCell& other) {
        changes += other.changes;
        magnitudes += other.magnitudes;
        variance += other.variance;
    }

    /// Returns how much of the change is undone here, for each unit of its magnitude.
    Float4 undo(bool is_whole_picture) {
        constexpr float least = 1e-12F;
        const Float4 surprise =
                         changes * changes / (square(telling_deviations) * cell_variance_share * variance + least),
                     undone = is_whole_picture ? changes : changes * (1 - 1 / (1 + surprise * surprise));
        changes -= undone;
        return undone / (magnitudes + least);
    }
};

}  // namespace

void keep_own_light(const CleanFrame& frame, Grid<Float4>& temporally_filtered) {
    const auto change_at = [&](std::size_t i) {
        return temporally_filtered.values[i] - CleanFrame::floats(frame.tones.values[i]);
    };
    const auto cell_of = [&](std::size_t i) {
        return ChangeCell{change_at(i), magnitudes_of(change_at(i)), square<float>(frame.noise.values[i])};
    };
    const Grid<Float4> shares =
        pull_push(downsampled(temporally_filtered.width, temporally_filtered.height, cell_of),
                  [](ChangeCell& cell, int level, bool is_top) {
                      return level >= finest_tested_level || is_top ? cell.undo(is_top) : Float4{};
                  });
    // A pixel is corrected in proportion to its own change, so one that the neighbouring frames agree on stays exact.
    for_each_pixel(temporally_filtered, [&](int x, int y) {
        temporally_filtered(x, y) -=
            upsampled(shares, x, y) * magnitudes_of(change_at(temporally_filtered.index(x, y)));
    });
}

}  // namespace smear
