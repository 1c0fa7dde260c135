#pragma once

#include "film/film.hpp"

namespace smear {

/// Adaptive sampling: tracks which pixels still take samples. They stop in blocks aligned to the whole image, so that a
/// pixel is judged on more than its own samples and yet does not depend on tiles or crops.
///
/// A block's next samples remove error in proportion to its squared error over its sample count. So blocks with few
/// samples, whose error is cheap to remove, must get further below the threshold before they stop.
///
/// Samples that all missed a fast or tiny object look converged, so blocks in the `undersampled_regions` stop late or
/// never. So do samples that all missed a sliver of an edge, so the contrast between a block's pixels and their
/// neighbours, at `min_samples`, sets a floor under its error.
///
/// A frame with the `guides` pass is bound for the denoiser, and so is judged by the error that this will leave.
class AdaptiveBlocks {
public:
    static constexpr int block_size = 4;

    /// Returns `area` grown to whole blocks plus a margin of one block, within the image. The margin only supplies
    /// neighbours.
    static PixelRect covering(const PixelRect& area, const RenderSettings& settings);

    /// `area` comes from `covering`.
    AdaptiveBlocks(const Frame& frame, const RenderSettings& settings, const PixelRect& area);

    [[nodiscard]] bool is_active(int x, int y) const {
        return states_[static_cast<std::size_t>((y - area_.y) / block_size) * columns_ + (x - area_.x) / block_size] !=
               State::stopped;
    }
    /// The samples that active pixels should have at the next `update`.
    [[nodiscard]] int next_check() const;
    /// Call this once active pixels have `next_check` samples. From `min_samples` on it stops the blocks that have
    /// converged. Returns the fraction of blocks that are still active.
    double update(const Film& film);

private:
    /// A `doubtful` block may stop late, and a `guarded` one never does.
    enum class State : std::uint8_t { sampling, doubtful, guarded, stopped };

    /// The running variance estimate of one channel of one pixel.
    struct Spread {
        double sum = 0;
        /// Each batch of samples estimates the sample variance by its deviation from the mean of the earlier ones. This
        /// is the weighted sum of those estimates.
        double variances = 0;
    };

    void mark(std::span<const Box3d> regions, State state);
    /// The mean over a block's pixels of the squared relative error in the worst channel.
    double measure_block(const Film& film, int left, int top, int taken);
    /// The share of that error which is taken to outlast denoising.
    [[nodiscard]] double share_after_denoising(const Film& film, int left, int top, int taken, double error) const;
    /// As `measure_block`, for the difference between a pixel and the most different of its eight neighbours. All have
    /// `taken` samples.
    [[nodiscard]] double measure_contrast(const Film& film, int left, int top, int taken) const;
    [[nodiscard]] bool is_margin(int column, int row) const;

    const RenderSettings& settings_;
    PixelRect area_;
    int columns_;
    int rows_;
    std::vector<State> states_;
    /// For each block, from `min_samples` on.
    std::vector<double> contrasts_;
    std::vector<std::array<Spread, 4>> spreads_;
    /// The sum of the weights in each `Spread`.
    double weight_ = 0;
    int taken_ = 0;
};

}  // namespace smear
