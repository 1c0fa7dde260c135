#include "film/adaptive.hpp"

#include <tbb/parallel_for.h>

#include "film/undersampled_regions.hpp"
#include "sampling/warps.hpp"

namespace smear {
namespace {

/// Relative error is error / sqrt(value^2 + this^2), so that dark pixels converge too.
constexpr double darkest_judged = 0.1;
/// With this many samples, or with `max_samples`, a block needs only to meet the threshold itself.
constexpr int ample_samples = 1024;
/// Each batch has this weight relative to the next: small batches are poorly stratified, and overstate the error.
constexpr double earlier_weight = 0.4;
/// N evenly spaced samples all miss a fraction p of a pixel with probability 1 - pN. For a contrast C, the expected
/// squared error (pC)^2 (1 - pN) is then at most this times (C / N)^2.
constexpr double worst_sliver = 4.0 / 27;

}  // namespace

PixelRect AdaptiveBlocks::covering(const PixelRect& area, const RenderSettings& settings) {
    const auto down = [](int at) { return max(at / block_size - 1, 0) * block_size; };
    const auto up = [](int at, int limit) { return min(((at + block_size - 1) / block_size + 1) * block_size, limit); };
    return {down(area.x), down(area.y), up(area.x + area.width, settings.width) - down(area.x),
            up(area.y + area.height, settings.height) - down(area.y)};
}

AdaptiveBlocks::AdaptiveBlocks(const Frame& frame, const RenderSettings& settings, const PixelRect& area)
    : settings_(settings),
      area_(area),
      columns_((area.width + block_size - 1) / block_size),
      rows_((area.height + block_size - 1) / block_size),
      states_(static_cast<std::size_t>(columns_) * rows_),
      contrasts_(states_.size()),
      spreads_(static_cast<std::size_t>(area.width) * area.height) {
    const UndersampledRegions regions = undersampled_regions(frame, 2.0 / settings_.height);
    mark(regions.doubtful, State::doubtful);
    mark(regions.specks, State::guarded);
}

void AdaptiveBlocks::mark(std::span<const Box3d> regions, State state) {
    for (const Box3d& screen : regions) {
        const double scale = settings_.height / 2.0, left = settings_.width / 2.0 - area_.x, top = scale - area_.y;
        const auto blocks = [](double low, double high, int count) {
            const auto clamped = [count](double block) {
                return static_cast<int>(std::clamp<double>(block, 0, count));
            };
            return std::pair{clamped((low - blackman_harris_radius) / block_size),
                             clamped((high + blackman_harris_radius) / block_size + 1)};
        };
        const auto [first_column, end_column] =
            blocks(left + screen.low.x * scale, left + screen.high.x * scale, columns_);
        const auto [first_row, end_row] = blocks(top - screen.high.y * scale, top - screen.low.y * scale, rows_);
        for (int row = first_row; row < end_row; ++row) {
            std::fill_n(states_.begin() + std::ptrdiff_t{row} * columns_ + first_column, end_column - first_column,
                        state);
        }
    }
}

// The error is estimated from the variance between batches. The variance between samples would ignore the gain from
// stratification, which is greatest in the smooth regions that can stop soonest.
double AdaptiveBlocks::measure_block(const Film& film, int left, int top, int taken) {
    const double growth = static_cast<double>(taken) / max(taken_, 1), per_batch = 1 / (growth * (taken - taken_));
    double total = 0, pixels = 0;
    for (int y = top; y < min(top + block_size, settings_.height); ++y) {
        for (int x = left; x < min(left + block_size, settings_.width); ++x, ++pixels) {
            const std::array<double, 4> sums = film.sums_at(x, y);
            double worst = 0;
            for (std::size_t c = 0; c < sums.size(); ++c) {
                Spread& spread = spreads_[static_cast<std::size_t>(y - area_.y) * area_.width + (x - area_.x)][c];
                const double surprise = taken_ > 0 ? sums[c] - spread.sum * growth : 0;
                spread = {sums[c], spread.variances * earlier_weight + square(surprise) * per_batch};
                worst = max(worst, spread.variances / (square(sums[c] / taken) + square(darkest_judged)));
            }
            total += worst;
        }
    }
    return weight_ > 0 ? total / (pixels * taken * weight_) : infinity;
}

// A denoiser averages over many pixels where the picture is a smooth ramp, and over few where it has detail. A block's
// residual from its best plane is its noise plus its detail. In trials, the geometric mean of that and of the noise
// predicted the denoised error better than either did alone.
double AdaptiveBlocks::share_after_denoising(const Film& film, int left, int top, int taken, double error) const {
    if (!settings_.passes.has(guides_row) || left + block_size > settings_.width || top + block_size > settings_.height)
        return 1;
    constexpr double count = square(block_size), middle = (block_size - 1) / 2.0, moment = count * (count - 1) / 12,
                     least_share = 0.25;
    std::array<double, 4> sum{}, squares{}, by_x{}, by_y{};
    for (int y = 0; y < block_size; ++y) {
        for (int x = 0; x < block_size; ++x) {
            const std::array<double, 4> sums = film.sums_at(left + x, top + y);
            for (std::size_t c = 0; c < sums.size(); ++c) {
                sum[c] += sums[c];
                squares[c] += square(sums[c]);
                by_x[c] += sums[c] * (x - middle);
                by_y[c] += sums[c] * (y - middle);
            }
        }
    }
    double residual = error;
    for (std::size_t c = 0; c < sum.size(); ++c) {
        const double explained = square(sum[c]) / count + (square(by_x[c]) + square(by_y[c])) / moment;
        residual = max(residual, (squares[c] - explained) / (count - 3) /
                                     (square(sum[c] / count) + square(darkest_judged * taken)));
    }
    return residual * square(least_share) < error ? least_share * sqrt(residual / error) : 1;
}

double AdaptiveBlocks::measure_contrast(const Film& film, int left, int top, int taken) const {
    // Beyond the image, the nearest pixel stands in.
    constexpr int side = block_size + 2;
    std::array<std::array<std::array<double, 4>, side>, side> sums{};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            sums[y][x] = film.sums_at(std::clamp(left + x - 1, 0, settings_.width - 1),
                                      std::clamp(top + y - 1, 0, settings_.height - 1));
        }
    }
    const int width = min(block_size, settings_.width - left), height = min(block_size, settings_.height - top);
    double total = 0;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const std::array<double, 4>& own = sums[y + 1][x + 1];
            double worst = 0;
            for (std::size_t c = 0; c < own.size(); ++c) {
                double step = 0;
                for (int i = 0; i < 9; ++i) step = max(step, abs(sums[y + i / 3][x + i % 3][c] - own[c]));
                worst = max(worst, square(step) / (square(own[c]) + square(darkest_judged * taken)));
            }
            total += worst;
        }
    }
    return total / (width * height);
}

bool AdaptiveBlocks::is_margin(int column, int row) const {
    return (column == 0 && area_.x > 0) || (column == columns_ - 1 && area_.x + area_.width < settings_.width) ||
           (row == 0 && area_.y > 0) || (row == rows_ - 1 && area_.y + area_.height < settings_.height);
}

// `min_samples` are taken in two batches, so that there is a variance estimate. After that the count doubles, since the
// sample sequence is best stratified at powers of two.
int AdaptiveBlocks::next_check() const {
    const int least = settings_.min_samples, step = settings_.adaptive_step;
    const int wanted = taken_ == 0 ? (least + 1) / 2 : taken_ < least ? least : taken_ + max(taken_ / step, 1) * step;
    return min(wanted, settings_.max_samples);
}

double AdaptiveBlocks::update(const Film& film) {
    const int taken = next_check();
    weight_ = taken_ > 0 ? weight_ * earlier_weight + 1 : 0;
    const double allowed = square(settings_.noise_threshold) *
                           min(1.0, static_cast<double>(taken) / min(ample_samples, settings_.max_samples));
    const bool may_stop = taken >= settings_.min_samples;
    // A streak that a block's row of pixels all miss in N samples covers under about 1 / (4 N) of each. If it is white,
    // that must be within the threshold even of a black pixel.
    const bool ends_doubt = block_size * taken * settings_.noise_threshold * darkest_judged >= 1;
    const bool is_first_chance = may_stop && taken_ < settings_.min_samples;
    tbb::parallel_for(0, rows_, [&](int row) {
        for (int column = 0; column < columns_; ++column) {
            const std::size_t block = static_cast<std::size_t>(row) * columns_ + column;
            if (may_stop && is_margin(column, row)) states_[block] = State::stopped;
            if (states_[block] == State::doubtful && ends_doubt) states_[block] = State::sampling;
            if (states_[block] >= State::guarded) continue;
            const int left = area_.x + column * block_size, top = area_.y + row * block_size;
            if (is_first_chance) contrasts_[block] = measure_contrast(film, left, top, taken);
            const double error = measure_block(film, left, top, taken);
            if (may_stop && states_[block] == State::sampling &&
                worst_sliver * contrasts_[block] / taken / taken <= allowed &&
                error * share_after_denoising(film, left, top, taken, error) <= allowed)
                states_[block] = State::stopped;
        }
    });
    taken_ = taken;
    return 1 - static_cast<double>(std::ranges::count(states_, State::stopped)) / static_cast<double>(states_.size());
}

}  // namespace smear
