#include "denoise/steady.hpp"

#include <tbb/blocked_range2d.h>

#include "denoise/reprojection.hpp"

namespace smear {
namespace {

// These were fitted together, for the least flicker with no more error, on seven shots at 16 samples.

/// The radius in pixels of the patch over which frames are compared.
constexpr int judged_radius = 2;
/// The weights of the patch distance's two terms: the mean squared difference, and the squared mean difference. Noise
/// cancels in the second, and a change of lighting does not.
constexpr float detail_weight = 0.125F, light_weight = 0.55F;
/// Above this noise level in the input, the residual noise after denoising grows more slowly.
constexpr float noise_knee = 0.005F;
/// An occluded point gets a stricter test but is not rejected, since a blurred pixel has no single depth.
constexpr float hidden_strictness = 4;
constexpr std::array<float, temporal_radius> weight_by_distance{1, 0.6F};

constexpr int tile_side = 64;

/// Averages the later and the earlier frame, so that a linear change of brightness cancels.
Reprojection mean_of(const Reprojection& a, const Reprojection& b) {
    if (!a.exists || !b.exists) return {};
    return {(a.change + b.change) * 0.5F, min(a.noise, b.noise), true, a.is_hidden || b.is_hidden};
}

/// The mean over the colours, plus the alpha's share.
float per_color(Float4 values) { return (values[0] + values[1] + values[2] + values[3]) / 3; }

/// Filters one tile of a frame temporally. Its reprojections have a margin of `judged_radius` around the tile.
class Tile {
public:
    Tile(int left, int top, int width, int height)
        : left_(left), top_(top), width_(width), height_(height), sums_(width + 2 * judged_radius, height) {}

    void steady(const CleanFrame& frame, const Neighbourhood& neighbours, Grid<Float4>& result, LightShares& shares) {
        const std::array sides{reprojections_in(frame, neighbours[0], 0), reprojections_in(frame, neighbours[1], 1)};
        Grid<Float4> changes(width_, height_);
        Grid<float> weights(width_, height_);
        Grid<std::array<ShareTap, std::size_t{2} * temporal_radius>> taps(frame.shares ? width_ : 0, height_);
        for (std::size_t step = 0; step < temporal_radius; ++step) {
            Grid<float> of_both(width_, height_);
            if (step < min(sides[0].size(), sides[1].size())) {
                Grid<Reprojection> both = sides[0][step];
                std::ranges::transform(both.values, sides[1][step].values, both.values.begin(), mean_of);
                of_both = blend_weights(both);
            }
            for (std::size_t side = 0; side < sides.size(); ++side) {
                if (step >= sides[side].size()) continue;
                const Grid<float> trust = blend_weights(sides[side][step]);
                const LightShares* other = neighbours[side][step]->shares.get();
                const bool has_shares = frame.shares && other != nullptr && other->layers == shares.layers;
                for_each_pixel([&](int x, int y) {
                    const Reprojection& found = sides[side][step](x + judged_radius, y + judged_radius);
                    const float weight = weight_by_distance[step] * max(trust(x, y), of_both(x, y));
                    changes(x, y) += found.change * weight;
                    weights(x, y) += weight;
                    if (has_shares) taps(x, y)[2 * step + side] = {other, found.place, weight};
                });
            }
        }
        if (frame.shares && !(sides[0].empty() && sides[1].empty()))
            for_each_pixel(
                [&](int x, int y) { steady_shares(*frame.shares, left_ + x, top_ + y, taps(x, y), shares); });
        for_each_pixel([&](int x, int y) {
            result(left_ + x, top_ + y) =
                CleanFrame::floats(frame.tones(left_ + x, top_ + y)) + changes(x, y) / (1 + weights(x, y));
        });
    }

private:
    struct Sums {
        Float4 changes{};
        Float4 squares{};
    };

    template <class Visit>
    void for_each_pixel(const Visit& visit) const {
        for (int y = 0; y < height_; ++y) {
            for (int x = 0; x < width_; ++x) visit(x, y);
        }
    }

    /// One grid for each of the frames on that side.
    [[nodiscard]] std::vector<Grid<Reprojection>> reprojections_in(const CleanFrame& frame,
                                                                   const std::vector<const CleanFrame*>& others,
                                                                   int side) const {
        const int columns = width_ + 2 * judged_radius, rows = height_ + 2 * judged_radius;
        std::vector<Grid<Reprojection>> grids(others.size(), Grid<Reprojection>(columns, rows));
        for (int y = 0; y < rows && !others.empty(); ++y) {
            for (int x = 0; x < columns; ++x) {
                Reprojector reprojector(frame, side, std::clamp(left_ + x - judged_radius, 0, frame.tones.width - 1),
                                        std::clamp(top_ + y - judged_radius, 0, frame.tones.height - 1));
                for (std::size_t step = 0; step < others.size(); ++step)
                    grids[step](x, y) = reprojector.step_to(*others[step]);
            }
        }
        return grids;
    }

    /// Returns the blend weights: 1 where the differences around a pixel are within noise, falling to 0 far beyond it.
    [[nodiscard]] Grid<float> blend_weights(const Grid<Reprojection>& reprojections) {
        constexpr int side = 2 * judged_radius + 1;
        for (int y = 0; y < sums_.height; ++y) {
            for (int x = 0; x < sums_.width; ++x) {
                Sums& column = sums_(x, y) = {};
                for (int k = 0; k < side; ++k) {
                    column.changes += reprojections(x, y + k).change;
                    column.squares += reprojections(x, y + k).change * reprojections(x, y + k).change;
                }
            }
        }
        Grid<float> trust(width_, height_);
        for_each_pixel([&](int x, int y) {
            const Reprojection& own = reprojections(x + judged_radius, y + judged_radius);
            if (!own.exists) return;
            Sums all;
            for (int k = 0; k < side; ++k) {
                all.changes += sums_(x + k, y).changes;
                all.squares += sums_(x + k, y).squares;
            }
            constexpr float share = 1.0F / (side * side), least_variance = 1e-8F;
            const Float4 mean = all.changes * share;
            const float change = per_color(detail_weight * share * all.squares + light_weight * mean * mean),
                        variance = square(own.noise) / (1 + own.noise / noise_knee) + least_variance,
                        excess = change / variance * (own.is_hidden ? hidden_strictness : 1);
            trust(x, y) = 1 / (1 + excess * sqrt(excess));
        });
        return trust;
    }

    int left_, top_, width_, height_;
    /// Column sums, the first pass of the separable patch sum.
    Grid<Sums> sums_;
};

}  // namespace

Grid<Float4> temporally_filtered(const CleanFrame& frame, const Neighbourhood& neighbours, LightShares& shares) {
    Grid<Float4> result(frame.tones.width, frame.tones.height);
    tbb::parallel_for(
        tbb::blocked_range2d<int>(0, result.height, tile_side, 0, result.width, tile_side),
        [&](const tbb::blocked_range2d<int>& part) {
            throw_if_cancelled();
            Tile(part.cols().begin(), part.rows().begin(), static_cast<int>(part.cols().size()),
                 static_cast<int>(part.rows().size()))
                .steady(frame, neighbours, result, shares);
        },
        tbb::simple_partitioner());
    return result;
}

}  // namespace smear
