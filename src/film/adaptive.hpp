#pragma once

#include "film/film.hpp"

namespace smear {

/// Which pixels still take samples. They stop in blocks, fixed to the whole image, so that a pixel is judged on more
/// than its own samples and yet does not depend on tiles or crops.
///
/// A block's next samples remove error in proportion to its squared error over the samples that it has. So blocks with
/// few samples, whose error is cheap to remove, must get further below the threshold before they stop.
///
/// Samples that all missed a fast or tiny object look settled. So no block stops in the `undersampled_regions`.
/// So do samples that all missed the sliver of an edge that reaches into a block. So the contrast between its pixels
/// and their neighbours, at `min_samples`, sets a floor under its error.
class AdaptiveBlocks {
public:
    static constexpr int block_size = 4;

    /// The whole blocks around `area` and a margin of one more, within the image. The margin only serves as neighbours.
    static PixelRect covering(const PixelRect& area, const RenderSettings& settings);

    /// `area` comes from `covering`.
    AdaptiveBlocks(const Frame& frame, const RenderSettings& settings, const PixelRect& area);

    [[nodiscard]] bool is_active(int x, int y) const {
        return states_[static_cast<std::size_t>((y - area_.y) / block_size) * columns_ + (x - area_.x) / block_size] !=
               State::stopped;
    }
    /// The samples that active pixels should have at the next `update`.
    [[nodiscard]] int next_check() const;
    /// Takes note of the samples up to `next_check`. From `min_samples` on it stops the blocks that have settled, and
    /// it returns the share that have not.
    double update(const Film& film);

private:
    enum class State : std::uint8_t { sampling, guarded, stopped };

    /// One channel of one pixel.
    struct Spread {
        double sum = 0;
        /// Each batch gives an estimate of a sample's variance, by how far it is from all before it. This is their
        /// weighted sum.
        double variances = 0;
    };

    void mark_undersampled(const Frame& frame);
    /// The mean over a block's pixels of the squared relative error in the worst channel.
    double measure_block(const Film& film, int left, int top, int taken);
    /// The same for the difference between a pixel and the most different of its eight neighbours. All have `taken`
    /// samples.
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
